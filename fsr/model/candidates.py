"""The likeliest spans, which the span head and both branches score again as wholes."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from fsr.language.questions import QUESTION_KINDS

# A label's weight gets few updates, so each one counts this many times.
LABEL_SCALE = 3.0


class Candidates(NamedTuple):
    first: Tensor  # (windows, candidates): a word, like `last`
    last: Tensor
    inside: Tensor  # (windows, candidates, words)
    words: Tensor  # (windows, words, width): the span head's vector for each word


class Description(NamedTuple):
    """What one part of the network says about the candidates."""

    vectors: Tensor  # (windows, candidates, width), for a small network to score
    scores: Tensor  # (windows, candidates): the sum of their labels' weights


class LabelWeights(nn.Module):
    """A weight for each label, plus one for that label under each kind of question.

    "What happened?" takes a clause with its subject and "What did he do?" one without. A table learns that from far
    fewer questions than a network needs.
    """

    def __init__(self, labels: int, uses: int = 1) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(1 + QUESTION_KINDS, labels, uses))

    def forward(self, kinds: Tensor, labels: Tensor) -> Tensor:
        """(windows, items, uses). kinds: (windows,); labels: (windows, items), where padding counts as label 0."""
        table = LABEL_SCALE * (self.weight[0] + self.weight.index_select(0, 1 + kinds))
        return table.take_along_dim(labels.clamp(min=0)[..., None], dim=1)


def sum_where(is_member: Tensor, weights: Tensor) -> Tensor:
    """(windows, candidates), from is_member, (windows, candidates, items), and weights, (windows, items)."""
    return (is_member * weights[:, None]).sum(dim=-1)
