"""The likeliest spans of whole words, from each piece's probability as a start and as an end."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad

from fsr.model.batch import overlap
from fsr.nn.pieces import Window
from fsr.types import Span, Word

MAX_WORDS = 50  # room for the whole clause that answers a "why"
MAX_SPANS = 4


class Candidate(NamedTuple):
    span: Span
    probability: float  # of itself, and of the less likely spans that overlap it


def decode_spans(window: Window, log_probabilities: Tensor, words: Sequence[Word]) -> list[Candidate]:
    """Best first, and no two share a word. log_probabilities: (2, pieces)."""
    in_word = overlap(window, [words]).double()
    starts, ends = log_probabilities[:, : len(window)].double().exp() @ (in_word / in_word.sum(1, True).clamp(min=1))
    joint = starts[:, None] * pad(ends, (0, MAX_WORDS - 1)).unfold(0, MAX_WORDS, 1)  # (first word, words - 1)
    firsts = torch.arange(len(words))[:, None]
    lasts = firsts + torch.arange(MAX_WORDS)
    candidates: list[Candidate] = []
    while len(candidates) < MAX_SPANS and joint.max() > 0:
        first, extra = divmod(int(joint.argmax()), MAX_WORDS)
        overlapping = (firsts <= first + extra) & (lasts >= first)
        candidates.append(
            Candidate(Span(words[first].start, words[first + extra].end), float(joint[overlapping].sum()))
        )
        joint = joint.masked_fill(overlapping, 0)
    return candidates
