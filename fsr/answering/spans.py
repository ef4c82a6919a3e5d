"""The likeliest answers to an open question, from the probability of every span of words."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from fsr.explain.span_tables import overlapping
from fsr.types import Span, Word

MAX_SPANS = 4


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
