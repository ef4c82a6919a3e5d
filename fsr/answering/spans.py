"""The likeliest answers to an open question, from the probability of every span of words."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from fsr.types import Span, Word

MAX_SPANS = 4


class Candidate(NamedTuple):
    span: Span
    probability: float  # of itself, and of the less likely spans that overlap it


def decode_spans(probabilities: Tensor, words: Sequence[Word]) -> list[Candidate]:
    """Best first, and no two share a word. probabilities: (first word, length - 1)."""
    firsts = torch.arange(len(words))[:, None]
    lasts = firsts + torch.arange(probabilities.shape[1])
    candidates: list[Candidate] = []
    while len(candidates) < MAX_SPANS and probabilities.max() > 0:
        first, extra = divmod(int(probabilities.argmax()), probabilities.shape[1])
        overlapping = (firsts <= first + extra) & (lasts >= first)
        span = Span(words[first].start, words[first + extra].end)
        candidates.append(Candidate(span, float((probabilities * overlapping).sum())))
        probabilities = probabilities.masked_fill(overlapping, 0)
    return candidates
