"""A story's numbered parts: those that its worksheet prints, or else those that a reader would count."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from fsr.types import Span, StoryLabel

LONGEST_TITLE = 80
WIDEST_WRAP = 100  # a longer line was not broken by a margin
LINE = re.compile(r"[^\r\n\u2028\u2029]+")
BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\r]*\r|\u2029")
_ENDS_SENTENCE = re.compile(r"[.!?…][\"'\u201d\u2019\u00bb)\]*_]{0,3}\Z")


class Part(NamedTuple):
    name: str
    span: Span


def find_paragraphs(story: str, labels: Sequence[StoryLabel] = ()) -> list[Part]:
    """The paragraphs, or a poem's stanzas. A title is none of them."""
    return printed_parts(story, labels, "paragraph") or count_parts(_split_paragraphs(story))


def find_lines(story: str, labels: Sequence[StoryLabel] = ()) -> list[Part]:
    return printed_parts(story, labels, "line") or count_parts(_body_lines(story))


def printed_parts(story: str, labels: Sequence[StoryLabel], kind: str) -> list[Part]:
    """Each runs to the next label of its kind. Paragraphs that are numbered only here and there are counted on."""
    own = [label for label in labels if label.kind == kind]
    parts = []
    for label, end in zip(own, [*(label.start for label in own[1:]), len(story)], strict=False):
        parts.append(Part(label.name, _trim(story, label.start, end)))
    return _fill_gaps(story, parts) if kind == "paragraph" and parts else parts


def count_parts(spans: Sequence[Span]) -> list[Part]:
    return [Part(str(number), span) for number, span in enumerate(spans, start=1)]


def _fill_gaps(story: str, printed: Sequence[Part]) -> list[Part]:
    """The counted paragraphs, if their numbers agree with the printed ones; else the printed ones."""
    counted = count_parts(_split_paragraphs(story))
    starts = {(part.name, part.span.start) for part in counted}
    return counted if all((part.name, part.span.start) in starts for part in printed) else list(printed)


def _split_paragraphs(story: str) -> list[Span]:
    """Blank lines divide paragraphs. In a story that has none, line breaks do, unless a margin made them."""
    lines = _body_lines(story)
    pairs = list(pairwise(lines))
    breaks = [(above, below) for above, below in pairs if BLANK_LINE.search(story, above.end, below.start)]
    if not breaks:
        ends = [(above, below) for above, below in pairs if _ENDS_SENTENCE.search(story[above.start : above.end][-4:])]
        is_unwrapped = len(ends) == len(pairs) or any(line.end - line.start > WIDEST_WRAP for line in lines)
        breaks = [(above, below) for above, below in ends if is_unwrapped or story[below.start - 1] in " \t"]
    starts = [line.start for line in lines[:1]] + [below.start for _, below in breaks]
    return list(map(Span, starts, [above.end for above, _ in breaks] + [line.end for line in lines[-1:]]))


def _body_lines(story: str) -> list[Span]:
    """The lines that have text, below the title and the author's name."""
    lines = [_trim(story, *line.span()) for line in LINE.finditer(story) if line[0].strip()]
    first = 0
    for above, below in pairwise(lines[:4]):
        text = story[above.start : above.end]
        is_heading = len(text) <= LONGEST_TITLE and not _ENDS_SENTENCE.search(text) and text[-1] not in ",;"
        is_apart = BLANK_LINE.search(story, above.end, below.start) or below.end - below.start > WIDEST_WRAP
        is_capitalised = all(word[0].isupper() for word in text.split() if len(word) > 3)
        if not (is_heading and (is_apart or is_capitalised or (first and text.lower().startswith("by ")))):
            break
        first += 1
    return lines[first:]


def _trim(story: str, start: int, end: int) -> Span:
    text = story[start:end]
    return Span(end - len(text.lstrip()), start + len(text.rstrip())) if text.strip() else Span(start, start)
