"""What a worksheet's writer should look at again."""

from dataclasses import dataclass
from typing import Literal

from fsr.marking import mark
from fsr.types import SURE, Item, Result

# A key is disputed when another option comes first, and the key has less than this probability.
DISPUTED = 0.25
PLAUSIBLE = 0.6
GUESSABLE = 0.85
# What the model reads when the story is withheld.
NO_STORY = "..."


@dataclass(frozen=True)
class Flag:
    kind: Literal["disputed key", "two right options", "needs no story"]
    message: str


def find_flags(item: Item, result: Result, blind: Result | None) -> tuple[Flag, ...]:
    """`blind` is the answer to a question with options when the story is withheld."""
    flags = []
    if result.choice is None:
        marked = mark(item, result)
        if marked and not marked.f1 and result.confidence >= SURE and result.status in ("answered", "not stated"):
            found = "finds no answer in the story" if result.answer is None else "finds a different answer"
            flags.append(Flag("disputed key", f"The model {found}. Check the key."))
        return tuple(flags)
    key = result.choice if item.key is None else item.key
    if result.options[key].probability < DISPUTED and key not in (result.choice, *result.tied):
        letters = item.letter(key), item.letter(result.choice)
        flags.append(Flag("disputed key", "The key is {}, but the model chooses {}.".format(*letters)))
    plausible = [index for index, each in enumerate(result.options) if (each.plausibility or 0) >= PLAUSIBLE]
    names_several = result.options[result.choice].plausibility is None
    if rivals := result.tied or (plausible if len(plausible) > 1 and not names_several else ()):
        listed = " and ".join(map(item.letter, rivals))
        flags.append(Flag("two right options", f"{listed} {'both' if len(rivals) == 2 else 'all'} look right."))
    if blind is not None and blind.choice == key and blind.confidence >= GUESSABLE and len(result.options) > 2:
        flags.append(Flag("needs no story", f"The model chooses {item.letter(key)} even without the story."))
    return tuple(flags)
