"""Cut a text into stretches that each carry one set of highlights."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from fsr.types import Evidence, Role, Span

Place = Span | Role | Evidence


class Stretch(NamedTuple):
    text: str
    marks: list[str]
    label: str  # shown after it, such as the name of the frame that it evokes


def cut(text: str, part: Span, marks: Mapping[str, Sequence[Place]], labels: Mapping[int, str]) -> Iterator[Stretch]:
    """The stretches that make up `part` of the text. `labels` are keyed by the offset at which they stand."""
    edges = {*labels, *(edge for places in marks.values() for place in places for edge in (place.start, place.end))}
    inside = sorted(edge for edge in edges if part.start < edge < part.end)
    for start, end in pairwise([part.start, *inside, part.end]):
        own = [name for name, places in marks.items() if any(place.start <= start < place.end for place in places)]
        yield Stretch(text[start:end], own, labels.get(end, ""))


def in_order(places: Iterable[Place]) -> list[Span]:
    """The places from first to last, with those that overlap joined."""
    joined: list[Span] = []
    for place in sorted(places, key=lambda place: place.start):
        if joined and place.start <= joined[-1].end:
            joined[-1] = Span(joined[-1].start, max(place.end, joined[-1].end))
        else:
            joined.append(Span(place.start, place.end))
    return joined
