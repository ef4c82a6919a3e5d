"""The lines of a PDF, from where its letters stand on each page."""

import ctypes
import math
import threading
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
from pypdfium2 import raw

from fsr import limits
from fsr.errors import InputError, LimitError
from fsr.formats.documents.lines import Document, Line, Type
from fsr.formats.documents.page_flow import flow_lines
from fsr.formats.documents.page_layout import Page, Word, build_rows, in_reading_order, split_off_furniture

Box = tuple[float, float, float, float]
# A page with a picture and fewer words than this is a scan, with at most a stamp as text.
FEWEST_WORDS = 8
_LINE_END_HYPHENS = {"\x02": "-", "\ufffe": "-", "\u00ad": "-"}  # as PDFium reports them
_PDFIUM = threading.Lock()  # it is not thread-safe


def read_pdf(path: Path) -> Document:
    with _PDFIUM, closing(pdfium.PdfDocument(path.read_bytes())) as pdf:
        if len(pdf) > limits.MAX_PDF_PAGES:
            raise LimitError(f"It has {len(pdf):,} pages; the limit is {limits.MAX_PDF_PAGES}.")
        pages = list(_read_pages(pdf))
    furniture = split_off_furniture(pages)
    scans = [page for page in pages if page.has_picture and sum(len(row.words) for row in page.rows) < FEWEST_WORDS]
    if len(scans) == len(pages) or not any(page.rows for page in pages):
        raise InputError("It has no text, so it is probably a scan. Run text recognition (OCR) on it first.")
    lines = flow_lines([row for page in pages for row in in_reading_order(page.rows)])
    listed = ", ".join(str(page.number) for page in scans)
    notes = [f"These pages are pictures, so any text on them is not read: {listed}."] if scans else []
    return Document([*(Line(text, is_furniture=True) for text in dict.fromkeys(furniture)), *lines], notes)


def _read_pages(pdf: pdfium.PdfDocument) -> Iterator[Page]:
    characters = 0
    for number in range(1, len(pdf) + 1):
        with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            if characters > limits.MAX_PDF_CHARACTERS:
                raise LimitError(f"It has more text than the limit of {limits.MAX_PDF_CHARACTERS:,} characters.")
            turns = _quarter_turns(text)
            _, top, _, bottom = _upright(page.get_cropbox(), turns)
            words, slanted = _read_words(text, turns)
            rows = build_rows(words, number)
            has_picture = len(words) < 10 * FEWEST_WORDS and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], 3))
            yield Page(number, top, bottom, rows, slanted, has_picture)


def _read_words(text: pdfium.PdfTextPage, turns: int) -> tuple[list[Word], str]:
    """The upright words in the order in which they are drawn, and the text that runs in any other direction."""
    handle, box = text.raw, raw.FS_RECTF()
    words: list[Word] = []
    slanted: list[str] = []
    word, after_space = None, False
    for index in range(text.count_chars()):
        character = chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF))
        character = _LINE_END_HYPHENS.get(character, character)
        if character.isspace() or character < " ":
            after_space = True
            continue
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        left, _, right, foot = _upright((box.left, box.bottom, box.right, box.top), turns)
        if word and not after_space and word.goes_on_at(left, foot):
            word.text, word.right = word.text + character, max(right, word.right)
            continue
        kind, angle = _setting(handle, index)
        if abs((angle - 90 * turns + 180) % 360 - 180) > 5:
            slanted.append(" " * after_space + character)
            word = None
        else:
            words.append(word := Word(character, left, right, foot, kind, after_space))
        after_space = False
    return words, "".join(slanted).strip()


def _setting(handle: object, index: int) -> tuple[Type, float]:
    """A character's type, and the direction of its line in degrees."""
    matrix, font = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    raw.FPDFText_GetMatrix(handle, index, matrix)
    raw.FPDFText_GetFontInfo(handle, index, font, len(font), None)
    size = abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
    return Type(max(round(size * 2) / 2, 1), b"bold" in font.value.lower()), math.degrees(
        math.atan2(matrix.b, matrix.a)
    )


def _quarter_turns(text: pdfium.PdfTextPage) -> int:
    """How far most of a page's text is turned, as on a landscape page that is stored upright."""
    count = text.count_chars()
    turns = [round(_setting(text.raw, index)[1] / 90) % 4 for index in range(0, count, count // 20 + 1)]
    return max(range(4), key=turns.count)


def _upright(box: Box, turns: int) -> Box:
    """A PDF's box as left, top, right and bottom, where the text runs to the right and y grows downwards."""
    left, bottom, right, top = box
    for _ in range(turns):
        left, bottom, right, top = bottom, -right, top, -left
    return left, -top, right, -bottom
