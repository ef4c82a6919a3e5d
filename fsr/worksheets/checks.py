"""What a worksheet's writer should look at again."""

from dataclasses import dataclass
from typing import Literal

from fsr.language.options import read_options
from fsr.types import SURE, Item, Question, Result
from fsr.worksheets.marking import mark

# A key is disputed when another option comes first, and the key has less than this probability.
DISPUTED = 0.25
ALSO_RIGHT = 0.7
GUESSABLE = 0.85
# What the model reads when the story is withheld.
NO_STORY = "..."


@dataclass(frozen=True)
class Flag:
    kind: Literal["disputed key", "two right options", "needs no story"]
    message: str


def without_choice(result: Result) -> Question | None:
    """The question with "None of these" in place of the chosen option, which shows whether another is right too."""
    texts = [option.text for option in result.options]
    options = read_options(texts)
    if result.choice is None or len(texts) < 3 or None in options.meanings or any(options.is_joined):
        return None
    texts[result.choice] = "None of these"
    return Question(result.question, texts)


def find_flags(
    item: Item, result: Result, blind: Result | None = None, second: Result | None = None
) -> tuple[Flag, ...]:
    """`blind` is the answer when the story is withheld, and `second` the answer to `without_choice`."""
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
    rivals = result.tied
    if second and second.choice not in (None, result.choice) and second.confidence >= ALSO_RIGHT and not rivals:
        rivals = tuple(sorted([result.choice, second.choice or 0]))
    if rivals:
        listed = " and ".join(map(item.letter, rivals))
        flags.append(Flag("two right options", f"{listed} {'both' if len(rivals) == 2 else 'all'} look right."))
    if blind is not None and blind.choice == key and blind.confidence >= GUESSABLE and len(result.options) > 2:
        flags.append(Flag("needs no story", f"The model chooses {item.letter(key)} even without the story."))
    return tuple(flags)
