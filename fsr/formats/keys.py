"""Which options a written key names, in the order in which it names them."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from fsr.errors import InputError

_LETTER = re.compile(r"(?:option |choice |answer )?[(\[]?([a-k]|[ivx]{1,4}|\d{1,2})\b([.):\]]*)(.*)")
_PREFIX = re.compile(r"\b(?:option|choice|answer)[ _]?(?=\w\b)")
_REASON = re.compile(r"\(|\[| [-\u2013] |\u2014|[.,;:] | because ")
_LISTED = re.compile(r",? and |[,;&+/|] ?| [&+/|] | ")
_LISTED_TEXTS = re.compile(r",? and |[,;|] ?| [&+/] ")
_TICK = r"[*\u2713\u2714\u2705\u2611\u2612]"
_TICKED = re.compile(rf"^{_TICK} ?| ?(?:{_TICK}|[(\[]correct(?: answer)?[)\]])$", re.IGNORECASE)
_SHORT = {"t": "true", "f": "false", "y": "yes", "n": "no", "ng": "not given"}
_ALIKE = {"true": "yes", "false": "no", "yes": "true", "no": "false"}


def find_keys(answer: str, options: Sequence[str], letters: Sequence[str] = ()) -> list[int]:
    """A letter on its own wins over an option's text, and that over a letter with more after it: "B. The cat"."""
    for find in (by_letters, by_text, _by_texts, _by_opening):
        if keys := find(answer, options, letters):
            return keys
    raise InputError(f"The answer {answer!r} is not an option's text or its letter.")


def by_letters(answer: str, options: Sequence[str], letters: Sequence[str] = ()) -> list[int]:
    """For "B", "(b)", "A and C" and "AC". A list that is itself an option's text names that option instead."""
    labels = _labels(options, letters)
    parts = [part.strip("()[].") for part in listed_names(answer)]
    if len(parts) == 1 and answer.isupper() and parts[0] not in labels and len(set(parts[0])) == len(parts[0]) > 1:
        parts = list(parts[0])
    if not set(parts) <= set(labels) or (len(parts) > 1 and by_text(answer, options)):
        return []
    return list(dict.fromkeys(map(labels.index, parts)))


def by_text(answer: str, options: Sequence[str], letters: Sequence[str] = ()) -> list[int]:
    if answer in options:
        return [options.index(answer)]
    name, texts = plain(answer), [plain(option) for option in options]
    word = _SHORT.get(name, name)
    return next(([texts.index(each)] for each in (name, word, _ALIKE.get(word)) if each in texts), [])


def without_tick(option: str) -> str:
    """Without the star, tick or "(correct)" that marks an option as the key."""
    return _TICKED.sub("", option).strip() or option


def listed_names(answer: str) -> list[str]:
    """The letters or numbers in a key such as "A and C" or "Choice 2"."""
    return _LISTED.split(_PREFIX.sub("", plain(answer)))


def plain(text: str) -> str:
    return " ".join(text.casefold().replace("\u2019", "'").split()).rstrip(".")


def _labels(options: Sequence[str], letters: Sequence[str]) -> list[str]:
    return [letter.casefold() for letter in letters or ascii_uppercase[: len(options)]]


def _by_texts(answer: str, options: Sequence[str], letters: Sequence[str]) -> list[int]:
    """For the texts of several options, as in "a bell and an anchor"."""
    keys = [by_text(part.strip(), options) for part in _LISTED_TEXTS.split(answer)]
    return [key for [key] in keys] if all(keys) else []


def _by_opening(answer: str, options: Sequence[str], letters: Sequence[str]) -> list[int]:
    """For a key with the option's text or a reason after it. A letter and a text that disagree name nothing."""
    name, labels = plain(answer), _labels(options, letters)
    if (found := _LETTER.fullmatch(name)) and found[1] in labels:
        key, rest = labels.index(found[1]), found[3].strip(" -\u2013\u2014:")
        if listed := by_letters(_REASON.split(name.replace(", ", ","), maxsplit=1)[0], options, letters):
            return listed if len(listed) > 1 or by_text(rest.strip("()"), options) in ([], [key]) else []
        is_word = found[1] in ("a", "i") and not found[2] and not rest.startswith(("is ", "because "))
        if rest.startswith(plain(options[key])) or not (by_text(rest, options) or is_word):
            return [key]
    reasons = [found.start() for found in _REASON.finditer(name[:300])]
    return next((keys for end in reversed(reasons) if (keys := by_text(name[:end], options))), [])
