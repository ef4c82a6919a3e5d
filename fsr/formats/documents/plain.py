"""The lines of typed text and of Markdown."""

import re
from dataclasses import replace
from itertools import groupby

from fsr.formats.documents.grids import read_grid
from fsr.formats.documents.lines import Document, Line
from fsr.formats.text import split_lines

# Editors and mail programs wrap text between these widths.
NARROWEST, WIDEST = 28, 130
_HEADING = re.compile(r" {0,3}#{1,6} +(?=\S)")
_EMPHASIS = re.compile(
    r"\*\*\*?(?=\S)([^\n*]+)\*\*\*?|(?<!\w)__?(?=[^\W_])([^\n_]+)(?<=\S)__?(?!\w)|(?<![\w*])\*(?=\w)([^\n*]+)(?<=\S)\*(?![\w*])"
)
_LINK = re.compile(r"!\[[^\[\]\n]*\]\([^()\n]*\)|\[([^\[\]\n]+)\]\([^()\s]*\)")
_MARKUP = re.compile(r"^(?:> ?)+|^ {0,3}(?:```|~~~).*|\\$|\\(?=[_*.#)\[\]-])|</?(?:u|b|i|em|strong|sup|br ?/?)>")
_BOLD_LINE = re.compile(r"\*\*[^*]+\*\*")


def read_plain(text: str) -> Document:
    """The lines, joined again, give the text as it was typed, but for the marks of `#` headings."""
    return Document(_lines([(line, False) for line in split_lines(text)]))


def read_markdown(text: str) -> Document:
    written = [(_without_markup(line), bool(_BOLD_LINE.fullmatch(line.strip()))) for line in split_lines(text)]
    lines: list[Line] = []
    for is_table, group in groupby(_lines(written), key=lambda line: line.text.lstrip().startswith("|")):
        if is_table:
            rows = [line.text.strip().strip("|").split("|") for line in group if line.text.strip(" |:-")]
            lines += read_grid([[[Line(cell.strip())] if cell.strip() else [] for cell in row] for row in rows])
        else:
            lines += group
    return Document(lines)


def _without_markup(line: str) -> str:
    return _MARKUP.sub("", _EMPHASIS.sub(r"\1\2\3", _LINK.sub(r"\1", line)))


def _lines(written: list[tuple[str, bool]]) -> list[Line]:
    """`written` holds each line's text, and whether it is bold."""
    lengths = sorted(len(text.rstrip()) for text, _ in written if NARROWEST <= len(text.rstrip()) <= WIDEST)
    width = lengths[-min(3, len(lengths))] if lengths else WIDEST  # one or two may stick out
    lines: list[Line] = []
    blanks: list[str] = []
    for text, is_bold in written:
        if not text.strip(" \t\u00a0\u200b\ufeff\f") or text.isspace():
            blanks.append(text)
            continue
        heading = _HEADING.match(text)
        line = Line(
            text[heading.end() :] if heading else text,
            before="\n".join(["", *blanks, ""]),
            indent=len(text.expandtabs()) - len(text.expandtabs().lstrip()),
            is_prominent=is_bold or bool(heading),
        )
        if lines and not (blanks or heading or lines[-1].is_prominent):
            above, word = len(lines[-1].text.rstrip()), text.split(maxsplit=1)[0]
            is_full = above + len(word) >= width and len(lengths) > 2
            line = replace(line, is_wrapped=NARROWEST <= above <= WIDEST and (is_full or word[0].islower()))
        lines.append(line)
        blanks = []
    return lines
