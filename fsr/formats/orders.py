"""The key of an ordering. It names the events in sequence ("C, A, B"), or gives each event's rank ("2, 3, 1")."""

import re
from collections.abc import Sequence

from fsr.formats.keys import by_text, plain
from fsr.types import Item

_NAME = re.compile(r"[a-z]+|\d{1,12}")
_FILLER = re.compile(r"\b(?:then|and|correct|order|is|the|option|choice)\b|(?<=\d)(?:st|nd|rd|th)\b|\([^()]{9,200}\)")
_ASKS_FOR_RANKS = re.compile(r"\bnumber (?:the|these|them|each)\b|\bwrite (?:the numbers? )?1\b", re.IGNORECASE)


def find_order(answer: str | Sequence[object], item: Item, *, numbers: Sequence[str] = ()) -> list[int]:
    """The options in sequence, or none if the key doesn't name each of them once.

    Digits name the events that have `numbers`, unless the pupil is to number them. Otherwise they are ranks.
    """
    options, count = item.question.options, len(item.question.options)
    if not isinstance(answer, str):
        if _is_whole(order := [key for each in answer for key in by_text(str(each), options)], count):
            return order
        answer = ", ".join(map(str, answer))
    names = _NAME.findall(_FILLER.sub(" ", plain(answer)))
    names = list(names[0]) if len(names) == 1 else names  # run together, as in "CAB"
    letters = [item.letter(place).casefold() for place in range(count)]
    digits, words = [name for name in names if name.isdecimal()], [name for name in names if not name.isdecimal()]
    if words and digits:  # in pairs: "A-2, B-3, C-1", or "1. C 2. A 3. B"
        named = _places(words, letters)
        order = [named[place] for place in by_ranks(digits)] if len(named) == len(digits) else []
    elif words:
        order = _places(words, letters)
    elif numbers and not (_ASKS_FOR_RANKS.search(item.question.text) and by_ranks(digits)):
        order = _places(digits, numbers) or by_ranks(digits)
    else:
        order = by_ranks(digits)
    return order if _is_whole(order, count) else _by_places_in(plain(answer), options)


def by_ranks(ranks: Sequence[str]) -> list[int]:
    """The events in sequence, given the rank of each. None unless the ranks run from 1."""
    return _places([str(rank) for rank in range(1, len(ranks) + 1)], ranks)


def _places(names: Sequence[str], labels: Sequence[str]) -> list[int]:
    return [labels.index(name) for name in names] if set(names) <= set(labels) else []


def _is_whole(order: Sequence[int], count: int) -> bool:
    return sorted(order) == list(range(count))


def _by_places_in(answer: str, options: Sequence[str]) -> list[int]:
    """For a key that writes the events out."""
    starts = [answer.find(plain(option)) for option in options]
    is_clear = -1 not in starts and len(set(starts)) == len(starts)
    return sorted(range(len(options)), key=starts.__getitem__) if is_clear else []
