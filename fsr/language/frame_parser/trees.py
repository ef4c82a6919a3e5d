"""What the dependency tree says about a role's place and extent."""

import torch
from torch import Tensor
from torch.nn.functional import pad

from fsr.language.frame_parser.inputs import RELATIONS

MAX_STEPS = 4
PATH_SHAPES = (MAX_STEPS + 1) ** 2
MAX_CROSSINGS = 3
SPAN_SHAPES = (MAX_CROSSINGS + 1) ** 2


def find_arcs(heads: Tensor) -> Tensor:
    """(sentences, words, words): 1 where the second word is the head of the first."""
    return (heads[..., None] == torch.arange(heads.shape[1], device=heads.device)).float()


def find_lineage(arcs: Tensor) -> Tensor:
    """(sentences, words, words): 1 where the second word is the first or one of its ancestors."""
    lineage = arcs + torch.eye(arcs.shape[1], device=arcs.device)
    for _ in range(arcs.shape[1].bit_length()):
        lineage = (lineage @ lineage).clamp(max=1)
    return lineage


def trace_paths(lineage: Tensor, in_target: Tensor) -> tuple[Tensor, Tensor]:
    """For each word, the steps up and down the tree from the target, and the first word on the way down.

    lineage: (targets, words, words); in_target: (targets, words). With no step down, it is the word itself.
    """
    depth = lineage.sum(dim=-1)
    top_depth, top = depth.masked_fill(~in_target, torch.inf).min(dim=1)
    shared = (lineage * lineage[torch.arange(len(top)), top, None]).sum(dim=-1)
    up, down = (top_depth[:, None] - shared).clamp(max=MAX_STEPS), (depth - shared).clamp(max=MAX_STEPS)
    branch = (lineage * (depth[:, None] == torch.minimum(shared + 1, depth)[..., None])).argmax(dim=-1)
    return (up * (MAX_STEPS + 1) + down).long(), branch


def shape_spans(arcs: Tensor, relations: Tensor) -> Tensor:
    """(sentences, first word, last word): how many arcs leave and enter the span. A whole phrase has one and none."""
    counts = (relations != RELATIONS["punct"]).float()
    arcs = arcs * counts[..., None]

    def within_spans(values: Tensor) -> Tensor:
        total = pad(values.cumsum(dim=1), (1, 0))
        return total[:, None, 1:] - total[:, :-1, None]

    total = pad(arcs.cumsum(dim=1).cumsum(dim=2), (1, 0, 1, 0))
    corners = total.diagonal(dim1=1, dim2=2)
    inside = corners[:, None, 1:] + corners[:, :-1, None] - total[:, :-1, 1:] - total.mT[:, :-1, 1:]
    leaving = (within_spans(counts) - inside).clamp(0, MAX_CROSSINGS)
    entering = (within_spans(arcs.sum(dim=1)) - inside).clamp(0, MAX_CROSSINGS)
    return (leaving * (MAX_CROSSINGS + 1) + entering).long()
