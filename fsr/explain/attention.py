"""The frame branch's attention weights, by name."""

from torch import Tensor

from fsr.language.lexicon import Lexicon
from fsr.model.frame_branch import Represented
from fsr.nn.padding import mean_where
from fsr.types import FrameAttention, Weight

STRONGEST = 5


def name_weights(lexicon: Lexicon, represented: Represented | None) -> tuple[FrameAttention, ...]:
    """One entry for each lexical unit, with the mean over its uses. LUA has no weights, and TLUA none for frames."""
    if represented is None or represented.unit_weights is None:
        return ()
    indices = represented.targets.unique()
    uses = indices[:, None] == represented.targets
    by_unit = _strongest(mean_where(uses, represented.unit_weights))
    by_frame = None if represented.frame_weights is None else _strongest(mean_where(uses, represented.frame_weights))
    entries = []
    for row, unit in enumerate(lexicon.units[index] for index in indices.tolist()):
        members = lexicon.units_of_frame[unit.frame]
        units = tuple(Weight(lexicon.units[members[place]].name, weight) for place, weight in by_unit[row])
        related = tuple(Weight(lexicon.frames[place], weight) for place, weight in by_frame[row]) if by_frame else ()
        entries.append(FrameAttention(unit.frame, unit.name, units, related, unit.inferred))
    return tuple(entries)


def _strongest(weights: Tensor) -> list[list[tuple[int, float]]]:
    """The places and values of each row's largest weights, without zeros."""
    values, places = weights.topk(STRONGEST)
    rows = zip(places.tolist(), values.tolist(), strict=True)
    return [[(place, value) for place, value in zip(*row, strict=True) if value] for row in rows]
