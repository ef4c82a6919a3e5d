"""The likeliest answers to an open question, from the probability of every span of words."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from fsr.explain.span_tables import overlapping
from fsr.types import Span, Word

MAX_SPANS = 4
LOOKED_AT, FAINTEST = 8, 0.004  # the most spans that get a second look, and the least probability of one


class Candidate(NamedTuple):
    span: Span
    probability: float  # of itself, and of the less likely spans that overlap it


def decode_spans(probabilities: Tensor, words: Sequence[Word]) -> list[Candidate]:
    """Best first, and no two share a word. probabilities: (first word, length - 1)."""
    candidates: list[Candidate] = []
    while len(candidates) < MAX_SPANS and probabilities.max() > 0:
        place = int(probabilities.argmax())
        first, extra = divmod(place, probabilities.shape[1])
        near = torch.from_numpy(overlapping(probabilities.shape, place))
        span = Span(words[first].start, words[first + extra].end)
        candidates.append(Candidate(span, float((probabilities * near).sum())))
        probabilities = probabilities.masked_fill(near, 0)
    return candidates


def best_spans(probabilities: Tensor, words: Sequence[Word]) -> list[Candidate]:
    """The likeliest spans, which may overlap, each with only its own probability."""
    values, places = probabilities.flatten().topk(LOOKED_AT)
    found: list[Candidate] = []
    for value, place in zip(values.tolist(), places.tolist(), strict=True):
        first, extra = divmod(place, probabilities.shape[1])
        if value >= FAINTEST or (value and not found):
            found.append(Candidate(Span(words[first].start, words[first + extra].end), value))
    return found


def group_spans(spans: Sequence[Span], probabilities: Sequence[float]) -> list[Candidate]:
    """What `decode_spans` gives, for a short list of spans in place of a table."""
    totals: dict[Span, float] = {}
    for span, probability in sorted(zip(spans, probabilities, strict=True), key=lambda pair: -pair[1]):
        leader = next((each for each in totals if each.start < span.end and span.start < each.end), span)
        totals[leader] = totals.get(leader, 0.0) + probability
    return list(map(Candidate, totals, totals.values()))
