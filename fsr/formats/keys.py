"""Which option an answer key names."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from fsr.errors import InputError

_LETTER = re.compile(
    r"(?:option |choice )?[(\[]?([a-j]|\d{1,2})(?:[.):\]]+(?:\s.*)?|\s+[-\u2013\u2014(].*)?", re.DOTALL
)
_SHORT = {"t": "true", "f": "false", "y": "yes", "n": "no"}


def find_key(answer: str, options: Sequence[str], letters: Sequence[str] = ()) -> int:
    """By the option's text, or by its letter: "B", "(b)" or "B. The cat"."""
    if answer in options:
        return options.index(answer)
    name, texts = _plain(answer), [_plain(option) for option in options]
    labels = [letter.casefold() for letter in letters or ascii_uppercase[: len(options)]]
    if name in texts:
        return texts.index(name)
    if (found := _LETTER.fullmatch(name)) and found[1] in labels:
        return labels.index(found[1])
    if _SHORT.get(name) in texts:
        return texts.index(_SHORT[name])
    raise InputError(f"The answer {answer!r} is not an option's text or its letter.")


def names_several(answer: str) -> bool:
    return re.fullmatch(r"[a-j](?:(?:,? and |, ?| ?[&+/] ?)[a-j])+", _plain(answer)) is not None


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")
