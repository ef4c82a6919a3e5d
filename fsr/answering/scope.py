"""The part of a story that a question names, and the question as it reads when only that part is given."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from string import punctuation
from typing import NamedTuple

from fsr.language.sentences import find_sentence_starts
from fsr.layout import WIDEST_WRAP, Part, count_parts, find_lines, find_paragraphs, printed_parts
from fsr.types import Span, StoryLabel
from fsr.wording.references import Reference, find_references

_UNITS = ("passage", "paragraph", "line", "sentence")  # each may lie within the one before it
_QUOTED = re.compile(r"[\"\u201c]([^\"\u201c\u201d]{1,1000})[\"\u201d]")
# A cause, or what a word stands for, may be told before the part that the question names.
_LOOKS_BACK = re.compile(r"\b(?:why|because|cause[sd]?|refers?|referring|stands? for)\b", re.IGNORECASE)
_RELATIVE = re.compile(r"\b(before|after) $", re.IGNORECASE)
LEAD_UP = 400  # characters


class Scope(NamedTuple):
    span: Span
    question: str
    is_missing: bool = False  # whether it names a part that the story lacks


class Layout:
    """Finds the parts that references name. `labels` are the numbers that a worksheet printed beside its story."""

    def __init__(self, story: str, labels: Sequence[StoryLabel]) -> None:
        self._story, self._labels = story, labels
        self.whole = Span(0, len(story))

    def scope(self, question: str) -> Scope:
        """A question that quotes the story elsewhere than in the part that it names counts its parts differently."""
        references = self.references(question)
        if not references:
            return Scope(self.whole, question)
        span = self.locate(references)
        quotations = (text.strip(f"{punctuation} \u2026") for text in _QUOTED.findall(question))
        quoted = [text for text in quotations if text and text in self._story]
        if span is None or any(text not in self._story[span.start : span.end] for text in quoted):
            return Scope(self.whole, question, is_missing=not quoted)
        if relative := _RELATIVE.search(question[: references[0].start]):
            span = Span(0, span.start) if relative[1].lower() == "before" else Span(span.end, self.whole.end)
            text = question[: relative.start()] + "in " + question[relative.end() : references[0].start]
            question = f"{text}the passage{question[references[-1].end :]}"
            return (
                Scope(span, question)
                if self._story[span.start : span.end].strip()
                else Scope(self.whole, question, True)
            )
        if _LOOKS_BACK.search(question):
            span = Span(self._lead_up(span.start), span.end)
        for reference in reversed(references):
            question = f"{question[: reference.start]}the passage{question[reference.end :]}"
        return Scope(span, re.sub(r"(the passage)(?: (?:of|in|and) the passage)+", r"\1", question))

    def references(self, text: str) -> list[Reference]:
        """Not those that the story itself speaks of, as a subway's "Line 2", nor a passage where it has just one."""
        has_passages = any(label.kind == "passage" for label in self._labels)
        return [
            each
            for each in find_references(text)
            if (has_passages or each.unit != "passage") and text[each.start : each.end].lower() not in self._spoken_of
        ]

    @cached_property
    def _spoken_of(self) -> set[str]:
        """The references within the story's sentences, which leaves out its headings."""
        story = self._story
        inside = (each for each in find_references(story) if not story.startswith((":", ".", "\n"), each.end))
        return {story[each.start : each.end].lower() for each in inside}

    def locate(self, references: Sequence[Reference]) -> Span | None:
        """The stretch from the first part that they name to the last, or None if the story lacks one."""
        within = self.whole
        for unit in _UNITS:
            if names := [name for each in references if each.unit == unit for name in each.names]:
                inside = [part for part in self.parts(unit) if within.start <= part.span.start < within.end]
                found = [_pick(inside, name) for name in names]
                if not (spans := [each for each in found if each]) or len(spans) < len(found):
                    return None
                within = Span(min(each.start for each in spans), max(each.end for each in spans))
        return within

    def parts(self, unit: str) -> list[Part]:
        story, labels = self._story, self._labels
        if unit == "paragraph":
            return find_paragraphs(story, labels)
        if printed := printed_parts(story, labels, unit):
            return printed
        lines = find_lines(story)
        if unit == "line":  # where paragraphs were not wrapped, nothing tells which lines the page had
            return lines if all(line.span.end - line.span.start <= WIDEST_WRAP for line in lines) else []
        starts = [start for start in find_sentence_starts(story) if lines and start >= lines[0].span.start]
        return count_parts([Span(*pair) for pair in pairwise([*starts, len(story)])])

    def _lead_up(self, start: int) -> int:
        starts = find_sentence_starts(self._story[:start])
        return next((each for each in starts if each >= start - LEAD_UP), start)


def _pick(parts: Sequence[Part], name: str) -> Span | None:
    """By its printed name, or else by its place: "line 2 of stanza 3", and -1 for the last."""
    named = next((part.span for part in parts if part.name.upper() == name.upper()), None)
    if named or not name.lstrip("-").isdecimal():
        return named
    place = int(name)
    return parts[place - (place > 0)].span if 0 < abs(place) <= len(parts) else None
