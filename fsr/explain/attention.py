"""The frame branch's attention weights, by name."""

from collections.abc import Sequence

from torch import Tensor

from fsr.language.lexicon import Lexicon
from fsr.model.frame_branch import Represented
from fsr.types import Analysis, FrameAttention, Weight

STRONGEST = 5


def name_weights(
    lexicon: Lexicon, represented: Represented | None, analyses: Sequence[Analysis]
) -> tuple[FrameAttention, ...]:
    """One entry for each lexical unit that the texts use. LUA has no weights, and TLUA none for related frames."""
    if represented is None or represented.unit_weights is None:
        return ()
    used = {lexicon.unit_index[frame.name, frame.lexical_unit] for each in analyses for frame in each.frames}
    entries = []
    for row, index in enumerate(represented.targets.tolist()):
        if index in used:
            unit = lexicon.units[index]
            members = [lexicon.units[member].name for member in lexicon.units_of_frame[unit.frame]]
            related = (
                () if represented.frame_weights is None else _strongest(represented.frame_weights[row], lexicon.frames)
            )
            others = _strongest(represented.unit_weights[row], members)
            entries.append(FrameAttention(unit.frame, unit.name, others, related, unit.inferred))
    return tuple(entries)


def _strongest(weights: Tensor, names: Sequence[str]) -> tuple[Weight, ...]:
    values, places = weights.topk(STRONGEST)
    return tuple(
        Weight(names[place], value) for value, place in zip(values.tolist(), places.tolist(), strict=True) if value
    )
