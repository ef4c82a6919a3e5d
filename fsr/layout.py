"""A story's numbered parts: those that its worksheet prints, or else those that a reader would count."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from fsr.types import Span, StoryLabel

LONGEST_TITLE = 80
NARROWEST_WRAP, WIDEST_WRAP = 40, 100  # other lines were not broken by a margin
MOST_HEADING_WORDS = 8
_LEADS_ON = ":-\u2014"  # as a line does that introduces speech
LINE = re.compile(r"[^\r\n\u2028\u2029]+")
BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\r]*\r|\u2029")
_ENDS_SENTENCE = re.compile(r"[.!?…][\"'\u201d\u2019\u00bb)\]*_]{0,3}\Z")


class Part(NamedTuple):
    name: str
    span: Span


def find_paragraphs(story: str, labels: Sequence[StoryLabel] = ()) -> list[Part]:
    """The paragraphs, or a poem's stanzas. Titles, subheadings and a letter's greeting and close are not counted."""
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
    breaks = breaks or list(_paragraph_ends(story, lines))
    starts = [line.start for line in lines[:1]] + [below.start for _, below in breaks]
    spans = list(map(Span, starts, [above.end for above, _ in breaks] + [line.end for line in lines[-1:]]))
    texts = [story[span.start : span.end] for span in spans]
    is_prose = 2 * sum(len(text) for text in texts if _ends_sentence(text)) > sum(map(len, texts))
    return [span for span, text in zip(spans, texts, strict=True) if not (is_prose and _is_aside(text))]


def _paragraph_ends(story: str, lines: Sequence[Span]) -> Iterator[tuple[Span, Span]]:
    """In wrapped text, a paragraph ends above an indent, or well short of the margin."""
    texts = [story[line.start : line.end] for line in lines]
    width = max(map(len, texts), default=0)
    is_unwrapped = width > WIDEST_WRAP or all(map(_ends_sentence, texts[:-1]))
    has_margin = width >= NARROWEST_WRAP and any(text[0].islower() for text in texts)
    for (above, below), (text, following) in zip(pairwise(lines), pairwise(texts), strict=True):
        is_short = has_margin and len(text) + len(following.split()[0]) < 0.9 * width
        if _ends_sentence(text) and (is_unwrapped or is_short or story[below.start - 1] in " \t"):
            yield above, below


def _is_aside(text: str) -> bool:
    """Whether a piece of prose is a subheading, a row of stars, or a letter's greeting or close."""
    first, *others = text.splitlines()
    if len(text.split()) > MOST_HEADING_WORDS or (others and not first.endswith(",")):
        return False
    return _is_title(text) or not (_ends_sentence(text) or text[-1] in _LEADS_ON)


def _body_lines(story: str) -> list[Span]:
    """The lines that have text, below the title and the author's name."""
    lines = [_trim(story, *line.span()) for line in LINE.finditer(story) if line[0].strip()]
    first = 0
    for above, below in pairwise(lines[:4]):
        text = story[above.start : above.end]
        is_phrase = not _ends_sentence(text) and text[-1] not in f",;{_LEADS_ON}"
        is_apart = BLANK_LINE.search(story, above.end, below.start) or below.end - below.start > WIDEST_WRAP
        is_heading = _is_title(text) or (is_phrase and (is_apart or (first and text.lower().startswith("by "))))
        if len(text) > LONGEST_TITLE or not is_heading:
            break
        first += 1
    return lines[first:]


def _is_title(text: str) -> bool:
    """By its capitals. One that asks or exclaims needs three, unlike "Help!" and "Poor Mo!"."""
    *words, last = text.split()
    if not all(word[0].isupper() or word[0].isdecimal() for word in [*(each for each in words if len(each) > 3), last]):
        return False
    if text[-1] in "?!":
        is_one_phrase = text[0].isalpha() and not any(word[-1] in ".:?!" for word in words)
        return is_one_phrase and sum(word[0].isupper() for word in words) > 1
    return not _ends_sentence(text) and text[-1] not in ",;"


def _ends_sentence(text: str) -> bool:
    return _ENDS_SENTENCE.search(text[-4:]) is not None


def _trim(story: str, start: int, end: int) -> Span:
    text = story[start:end]
    return Span(end - len(text.lstrip()), start + len(text.rstrip())) if text.strip() else Span(start, start)
