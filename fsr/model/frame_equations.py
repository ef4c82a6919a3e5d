"""FSR's three frame representations (Guo et al. 2020, Eq. 1-5).

A frame can have 661 related frames, too many to gather with their units. So every attention here
is one product of the targets with the whole lexicon, and a softmax within each frame.

    targets: (targets,) indices of lexical units     units: (units, width)
    frame_of_unit: (units,)                          is_related: (frames, frames)
"""

import torch
from torch import Tensor


def average_lexical_units(targets: Tensor, units: Tensor, frame_of_unit: Tensor) -> Tensor:
    """LUA (Eq. 1): the mean of the units of each target's frame."""
    in_frame = (frame_of_unit[targets, None] == frame_of_unit).to(units.dtype)
    return in_frame @ units / in_frame.sum(dim=1, keepdim=True)


def attend_to_lexical_units(targets: Tensor, units: Tensor, frame_of_unit: Tensor) -> tuple[Tensor, Tensor]:
    """TLUA (Eq. 2-3): the target plus the frame's other units, weighted by likeness to it.

    Returns the vectors and the weights, (targets, units).
    """
    is_other_unit = frame_of_unit[targets, None] == frame_of_unit
    is_other_unit[torch.arange(len(targets)), targets] = False
    weights = masked_softmax(units[targets] @ units.T, is_other_unit)
    return units[targets] + weights @ units, weights


def attend_to_related_frames(
    targets: Tensor, units: Tensor, frame_of_unit: Tensor, is_related: Tensor
) -> tuple[Tensor, Tensor]:
    """FRA (Eq. 4-5): TLUA's vector plus the related frames, weighted by likeness to it.

    A related frame's vector is its own units, weighted by likeness to the target (section 2.3).
    Returns the vectors and the weights, (targets, frames).
    """
    own, _ = attend_to_lexical_units(targets, units, frame_of_unit)

    def sum_by_frame(values: Tensor) -> Tensor:
        return values.new_zeros(len(is_related), len(targets)).index_add(0, frame_of_unit, values)

    likeness = (units @ units[targets].T).float()  # (units, targets)
    unnormalised = (likeness - likeness.detach().amax(dim=0)).exp()
    totals = sum_by_frame(unnormalised)  # (frames, targets): each frame's softmax denominator
    has_units = totals > 0
    totals = totals.masked_fill(~has_units, 1)
    # own . (sum of weight * unit) = sum of weight * (own . unit), so no related frame's vector is ever built.
    frame_likeness = sum_by_frame(unnormalised * (units @ own.T)) / totals
    weights = masked_softmax(frame_likeness.T, is_related[frame_of_unit[targets]] & has_units.T)
    unit_weights = (weights.T / totals).index_select(0, frame_of_unit) * unnormalised
    return own + unit_weights.T @ units, weights


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """A softmax over the last axis where `mask` holds; all zero for a row where it never does."""
    return scores.masked_fill(~mask, torch.finfo(scores.dtype).min).softmax(dim=-1) * mask
