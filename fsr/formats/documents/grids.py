"""The lines of a table in a document, in the order in which a person reads them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fsr.formats.documents.lines import GAP, LONGEST_LABEL, Line, join_lines

Cell = list[Line]
_MARKS = re.compile(r"marks?|points?|pts|score")
_OPTION = re.compile(r"(?:option |choice )?([a-h])")
_KEY = re.compile(r"(?:correct )?answer|key|correct")
_QUESTION = re.compile(r"questions?|statements?|sentences?")
_PAIRS = (("true", "false"), ("t", "f"), ("yes", "no"))
_TICKS = {*"xX\u2713\u2714\u2611\u2612\u221a\u25cf"}


def read_grid(rows: Sequence[Sequence[Cell]]) -> list[Line]:
    """A header that names options, keys or marks gives its meaning to the cells below it."""
    names = [join_lines(cell).casefold().rstrip(".:?") for cell in rows[0]] if rows else []
    pair = next((pair for pair in _PAIRS if set(pair) <= set(names)), ())
    asked = next((place for place, name in enumerate(names) if _QUESTION.fullmatch(name)), len(names))
    has_questions = any(" " in join_lines(cell) for row in rows[1:] for cell in row[asked : asked + 1])
    if not (pair or has_questions) or len(rows) < 2:
        return [line for row in rows for line in _read_row(row)]
    header = [replace(line, is_furniture=True) for line in _read_row(rows[0])]
    return header + [line for row in rows[1:] for line in _read_named_row(row, names, pair)]


def _read_named_row(row: Sequence[Cell], names: Sequence[str], pair: Sequence[str]) -> Iterator[Line]:
    stem: list[Cell] = []
    below = [Line("\t".join(pair))] if pair else []
    for place, cell in enumerate(row):
        name, text = names[place] if place < len(names) else "", join_lines(cell)
        if name in pair:
            below += [Line(f"Answer: {name}")] if text in _TICKS else []
        elif text and _MARKS.fullmatch(name):
            below.append(Line(text, is_furniture=True))
        elif text and _KEY.fullmatch(name):
            below.append(Line(f"Answer: {text}"))
        elif text and (option := _OPTION.fullmatch(name)):
            below.append(Line(f"{option[1].upper()}. {text}"))
        else:
            stem.append(cell)
    if any(stem):
        yield from _read_row(stem)
        yield from below


def _read_row(row: Sequence[Cell]) -> list[Line]:
    """Cells of one line each make one line. Longer ones, such as columns of text, are read one after another."""
    cells = [cell for cell in row if cell]
    if len(cells) > 1 and all(len(cell) == 1 for cell in cells):
        text = "\t".join(cell[0].text for cell in cells)
        return [replace(cells[-1][0], text=text, before=GAP, is_prominent=all(cell[0].is_prominent for cell in cells))]
    lines: list[Line] = []
    label = ""
    for place, (first, *others) in enumerate(cells, start=1):
        if not (others or label) and len(first.text) <= LONGEST_LABEL and place < len(cells):
            label = f"{first.text}\t"
        else:
            lines += [replace(first, text=label + first.text, before=GAP), *others]
            label = ""
    return lines
