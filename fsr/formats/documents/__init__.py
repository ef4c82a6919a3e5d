"""From a document (plain text, Markdown, Word or PDF) to its lines, as its reader would see them."""

from pathlib import Path

from fsr import limits
from fsr.formats.documents.lines import Document
from fsr.formats.documents.plain import read_markdown, read_plain
from fsr.formats.faults import naming_faults
from fsr.formats.text import read_text


def read_lines(path: Path, max_characters: int | None = None) -> Document:
    ending = path.suffix.lower()
    if ending == ".docx":
        from fsr.formats.documents.word import read_word

        document = read_word(path)
    elif ending == ".pdf":
        from fsr.formats.documents.pdf import read_pdf

        document = read_pdf(path)
    else:
        text = read_text(path)
        limits.check_length(text, "The document", max_characters or len(text))
        return (read_markdown if ending == ".md" else read_plain)(text)
    if max_characters:
        limits.check_length(document.text, "The document", max_characters)
    return document


def read_document(path: Path) -> str:
    """A file's whole text. One that is not Word's or a PDF is text as it stands, so offsets count in the file."""
    if path.suffix.lower() not in (".docx", ".pdf"):
        return read_text(path)
    with naming_faults(path):
        return read_lines(path).text
