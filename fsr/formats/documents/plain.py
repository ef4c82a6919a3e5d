"""The lines of typed text and of Markdown."""

import re
from collections.abc import Iterable, Iterator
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
_MARKUP = re.compile(
    r"^(?:> ?)+|^ {0,3}(?:```|~~~).*|\\$|\\(?=[_*.#)\[\]-])|</?(?:u|b|i|em|strong|sup|details|summary|br ?/?)>"
)
_BOLD_LINE = re.compile(r"\*\*[^*]+\*\*")
_BOLD_ITEM = re.compile(rf"(?:\S{{1,4}} ){{0,2}}{_BOLD_LINE.pattern}")
_ITEM = re.compile(r"( {0,12}|\t{1,3})([0-9]{1,3})(?=[.)] )")
_FRONT_MATTER = re.compile(r"---\r?\n(?=[a-z]+:)(?:(?:[a-z_-]+:|[ -] ).*\n)++---\r?\n")
_HIDDEN_ANSWER = re.compile(
    r"<summary>[^\n]{0,30}?\banswer\b(?! key)[^\n]{0,20}?</summary>\s*+(?:\**+(?:correct )?answer\**+:(?:\*\* )?)?",
    re.IGNORECASE,
)


def read_plain(text: str) -> Document:
    """The lines, joined again, give the text as it was typed, but for the marks of `#` headings."""
    return Document(_lines([Line(line) for line in split_lines(text)]))


def read_markdown(text: str) -> Document:
    front = found[0] if (found := _FRONT_MATTER.match(text)) else ""
    written = [
        Line(
            _without_markup(line),
            is_prominent=bool(_BOLD_LINE.fullmatch(line.strip())),
            is_stressed=bool(_BOLD_ITEM.fullmatch(line.strip())),
        )
        for line in _count_lists(split_lines(_HIDDEN_ANSWER.sub("\nAnswer: ", text.removeprefix(front))))
    ]
    lines = [Line(line, is_furniture=True) for line in split_lines(front) if line.strip("- ")]
    for is_table, group in groupby(_lines(written), key=lambda line: line.text.lstrip().startswith("|")):
        if is_table:
            rows = [line.text.strip().strip("|").split("|") for line in group if line.text.strip(" |:-")]
            lines += read_grid([[[Line(cell.strip())] if cell.strip() else [] for cell in row] for row in rows])
        else:
            lines += group
    return Document(lines)


def _count_lists(lines: Iterable[str]) -> Iterator[str]:
    """Markdown numbers a list itself, so every item may be written as "1."."""
    counts: dict[int, int] = {}  # by indent
    above = ""
    for line in lines:
        if found := _ITEM.match(line):
            indent, number = len(found[1]), int(found[2])
            counts = {depth: count for depth, count in counts.items() if depth <= indent}
            counts[indent] = counts.get(indent, 0) + 1 if number == 1 else 0  # a list with its own numbers keeps them
            yield f"{found[1]}{counts[indent] or number}{line[found.end() :]}"
        else:
            counts = {} if line[:1].strip() and (not above.strip() or _HEADING.match(line)) else counts
            yield line
        above = line


def _without_markup(line: str) -> str:
    return _MARKUP.sub("", _EMPHASIS.sub(r"\1\2\3", _LINK.sub(r"\1", line)))


def _lines(written: list[Line]) -> list[Line]:
    """The lines that are not blank, with their gaps and indents."""
    lengths = sorted(length for line in written if NARROWEST <= (length := len(line.text.rstrip())) <= WIDEST)
    width = lengths[-min(3, len(lengths))] if lengths else WIDEST  # one or two may stick out
    lines: list[Line] = []
    blanks: list[str] = []
    for line in written:
        text = line.text
        if not text.strip(" \t\u00a0\u200b\ufeff\f") or text.isspace():
            blanks.append(text)
            continue
        heading = _HEADING.match(text)
        line = replace(
            line,
            text=text[heading.end() :] if heading else text,
            before="\n".join(["", *blanks, ""]),
            indent=len(text.expandtabs()) - len(text.expandtabs().lstrip()),
            is_prominent=line.is_prominent or bool(heading),
        )
        if lines and not (blanks or heading or lines[-1].is_prominent):
            above, word = len(lines[-1].text.rstrip()), text.split(maxsplit=1)[0]
            is_full = above + len(word) >= width and len(lengths) > 2
            line = replace(line, is_wrapped=NARROWEST <= above <= WIDEST and (is_full or word[0].islower()))
        lines.append(line)
        blanks = []
    return lines
