"""The frame branch's attention weights, by name."""

from collections.abc import Sequence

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
    by_unit = mean_where(uses, represented.unit_weights)
    by_frame = None if represented.frame_weights is None else mean_where(uses, represented.frame_weights)
    entries = []
    for row, unit in enumerate(lexicon.units[index] for index in indices.tolist()):
        members = [lexicon.units[member].name for member in lexicon.units_of_frame[unit.frame]]
        related = () if by_frame is None else _strongest(by_frame[row], lexicon.frames)
        entries.append(FrameAttention(unit.frame, unit.name, _strongest(by_unit[row], members), related, unit.inferred))
    return tuple(entries)


def _strongest(weights: Tensor, names: Sequence[str]) -> tuple[Weight, ...]:
    values, places = weights.topk(STRONGEST)
    return tuple(
        Weight(names[place], value) for value, place in zip(values.tolist(), places.tolist(), strict=True) if value
    )
