"""FSR's three frame representations (Guo et al. 2020, Eq. 1-5)."""

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from fsr.nn.padding import NONE


def average_lexical_units(units: Tensor, members: Tensor) -> Tensor:
    """LUA (Eq. 1): the mean of the frame's units.

    units: (units, width); members: (targets, max_units), which index `units` or are NONE.
    """
    is_member = members != NONE
    return _weighted_sum(units, members, is_member / is_member.sum(dim=1, keepdim=True).clamp(min=1))


def attend_to_lexical_units(target: Tensor, units: Tensor, others: Tensor) -> tuple[Tensor, Tensor]:
    """TLUA (Eq. 2-3): the target plus the frame's other units, weighted by likeness to it. Also the weights.

    target: (targets, width); units: (units, width); others: (targets, max_units), which index `units` or are NONE.
    """
    is_other = others != NONE
    products = target.index_select(0, is_other.nonzero()[:, 0]) * units.index_select(0, others[is_other])
    weights = masked_softmax(target.new_zeros(others.shape).masked_scatter(is_other, products.sum(dim=1)), is_other)
    return target + _weighted_sum(units, others, weights), weights


def attend_to_related_frames(
    target: Tensor, frame: Tensor, is_related: Tensor, units: Tensor, frame_of_unit: Tensor
) -> tuple[Tensor, Tensor]:
    """FRA (Eq. 4-5): the frame plus its related frames, weighted by likeness to it. Also the weights.

    A related frame's vector is its units, weighted by likeness to the target (section 2.3). There can be 661
    such frames, too many to gather, so this takes one product with the whole lexicon and a softmax in each frame.

    target, frame (TLUA's vector): (targets, width); is_related: (targets, frames);
    units: (units, width); frame_of_unit: (units,).
    """

    def sum_by_frame(values: Tensor) -> Tensor:
        return values.new_zeros(is_related.T.shape).index_add(0, frame_of_unit, values)

    likeness = (units @ target.T).float()  # (units, targets)
    unnormalised = (likeness - likeness.detach().amax(dim=0)).exp()
    totals = sum_by_frame(unnormalised)  # (frames, targets): each frame's softmax denominator
    has_units = totals > 0
    totals = totals.masked_fill(~has_units, 1)
    # frame . (sum of weight * unit) = sum of weight * (frame . unit), so no related frame's vector is ever built.
    frame_likeness = sum_by_frame(unnormalised * (units @ frame.T)) / totals
    weights = masked_softmax(frame_likeness.T, is_related & has_units.T)
    unit_weights = (weights.T / totals).index_select(0, frame_of_unit) * unnormalised
    return frame + unit_weights.T @ units, weights


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """A softmax over the last axis where `mask` holds; all zero for a row where it never does."""
    return scores.masked_fill(~mask, torch.finfo(scores.dtype).min).softmax(dim=-1) * mask


def _weighted_sum(units: Tensor, members: Tensor, weights: Tensor) -> Tensor:
    """Most frames have a few units and one has 182, so the padding is skipped."""
    is_member = members != NONE
    sizes = is_member.sum(dim=1)
    offsets = sizes.cumsum(dim=0) - sizes
    return embedding_bag(members[is_member], units, offsets, mode="sum", per_sample_weights=weights[is_member])
