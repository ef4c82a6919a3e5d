"""The text of a document: plain, Markdown, Word or PDF."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fsr.errors import FSRError, InputError, first_line
from fsr.formats.archives import check_archive, check_unpacked
from fsr.formats.text import read_text


def read_document(path: Path) -> str:
    """Any file that is not Word's or a PDF is text as it stands, so offsets count in the file."""
    read = {".docx": _read_word, ".pdf": _read_pdf}.get(path.suffix.lower())
    if read is None:
        return read_text(path)
    with naming_faults(path):
        return read(path)


def without_markdown(text: str) -> str:
    """Bold type, quotation marks in the margin and escapes go. Headings and lists are a worksheet's own business."""
    text = re.sub(r"\*\*(?=\S)([^\n*]+)\*\*|(?<![\w_])__(?=[^\W_])([^\n_]+)__(?!_)", r"\1\2", text)
    text = re.sub(r"(?<![\w*])\*(?=\w)([^\n*]*\w)\*(?![\w*])", r"\1", text)
    return re.sub(r"\\([_*.#)\[\]-])", r"\1", re.sub(r"(?m)^> ?", "", text))


@contextmanager
def naming_faults(path: Path) -> Iterator[None]:
    """Errors name the file. The libraries that open documents raise errors of every type on a damaged one."""
    try:
        yield
    except FSRError as error:
        raise error if str(path) in str(error) else type(error)(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or first_line(error)}.") from error
    except Exception as error:
        cause = f"it is damaged, locked with a password, or not really a {path.suffix} file"
        raise InputError(f"Cannot read {path}: {cause} ({first_line(error)}).") from error


def _read_word(path: Path) -> str:
    """docx2python writes Word's automatic numbering out, as "1)", "a)" or "--" before a tab."""
    from docx2python import docx2python
    from docx2python.iterators import iter_paragraphs

    check_archive(path)
    with docx2python(path, duplicate_merged_cells=False) as document:
        text = "\n\n".join(paragraph for paragraph in iter_paragraphs(document.body) if paragraph.strip())
    text = re.sub(
        r'----(?:media/|Image alt text|footnote|endnote)[^\n]*?(?:----(?:>[^\n<]*<)?)|<a href="[^"]*">|</a>', "", text
    )
    return re.sub(r"(?m)^\t*(--|\w{1,4}\))\t", lambda found: "- " if found[1] == "--" else f"{found[1]} ", text)


def _read_pdf(path: Path) -> str:
    from pypdf import PdfReader

    pages, size = PdfReader(path).pages, 0
    for page in pages:
        size += len(contents.get_data()) if (contents := page.get_contents()) is not None else 0
        check_unpacked(size)
    text = "\n".join(page.extract_text() for page in pages)
    if not re.search(r"[^\W\d_]", text):
        raise InputError("It has no text, so it is probably a scan. Run text recognition (OCR) on it first.")
    return text
