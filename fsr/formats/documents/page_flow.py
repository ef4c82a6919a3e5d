"""How a PDF's rows join up: which wrap, which start a paragraph, and which hyphens only break a word."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from fsr.formats.documents.lines import GAP, Line, Type, ends_sentence
from fsr.formats.documents.page_layout import Row

# Rows this much further apart than a paragraph's have a gap between them.
WIDER = 1.25
NARROWEST_COLUMN = 12  # ems
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_MARGIN_NUMBER = re.compile(r"\d{1,3}\.?\t")
# Compounds that start with these keep their hyphen.
_COMPOUNDS = re.compile(r"well|self|half|ill|non|great|old|year|two|three|(?:twen|thir|for|fif|six|seven|eigh|nine)ty")


def flow_lines(rows: Sequence[Row]) -> list[Line]:
    body = Type.commonest((word.type, word.text) for row in rows for word in row.words)
    steps = sorted(step for above, row in pairwise(rows) if (step := _step(above, row)) is not None)
    leading = min(steps[len(steps) // 10], 2.4) if steps else 1.2
    texts = [row.text for row in rows]
    words = set(_WORD.findall(" ".join(texts).casefold()))
    lines: list[Line] = []
    for place, (row, text) in enumerate(zip(rows, texts, strict=True)):
        is_stressed = all(word.type.is_bold for word in row.words[1:] or row.words)
        line = Line(text, GAP, row.left, row.page, is_prominent=row.type.stands_out_from(body), is_stressed=is_stressed)
        if lines:
            above, step = rows[place - 1], _step(rows[place - 1], row)
            is_close = step is not None and step < WIDER * leading
            opening = text[found.end() :] if (found := _MARGIN_NUMBER.match(text)) else text
            goes_on = opening[:1].islower() and not ends_sentence(lines[-1].text) and (step or 0) < 2.6
            if goes_on and lines[-1].text[-2:-1].isalpha() and lines[-1].text.endswith("-"):
                lines[-1] = replace(lines[-1], text=_rejoin(lines[-1].text, opening, words))
                line = replace(line, before="", is_wrapped=True)
            elif _wraps(above, row, is_close=is_close or step is None, goes_on=goes_on):
                line = replace(line, before="" if lines[-1].text[-2:-1].isalnum() and _is_broken(above) else " ")
                line = replace(line, is_wrapped=True)
            elif is_close:
                line = replace(line, before="\n")
        lines.append(line)
    return lines


def _step(above: Row, row: Row) -> float | None:
    """How many ems a row stands below another. None at the top of a page or column."""
    step = (row.foot - above.foot) / row.type.size
    return step if row.page == above.page and step > 0.8 else None


def _wraps(above: Row, row: Row, *, is_close: bool, goes_on: bool) -> bool:
    size, first = above.type.size, row.words[bool(_MARGIN_NUMBER.match(row.text))]
    if row.text.count("\t") > 1 or row.type.size != size or above.right - above.left < NARROWEST_COLUMN * size:
        return False
    is_full = above.right + size + first.right - first.left > above.edge
    if goes_on:
        return is_close or is_full
    return is_close and is_full and row.type == above.type and not (ends_sentence(above.text) and row.page > above.page)


def _is_broken(row: Row) -> bool:
    return row.words[-1].text.endswith(("-", "\u2014"))


def _rejoin(above: str, below: str, words: set[str]) -> str:
    """The upper line, with its last hyphen only where the document's other words show that it belongs to the word."""
    head, tail = _WORD.findall(above.casefold())[-1], next(iter(_WORD.findall(below.casefold())), "")
    is_compound = f"{head}-{tail}" in words or "-" in head + tail or _COMPOUNDS.fullmatch(head)
    return above if is_compound and head + tail not in words else above[:-1]
