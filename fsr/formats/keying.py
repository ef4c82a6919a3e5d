"""Give a question that has options its key, in whichever form that is written."""

from collections.abc import Sequence
from dataclasses import replace

from fsr.errors import InputError
from fsr.formats.keys import find_keys
from fsr.formats.open_keys import without_right_option
from fsr.formats.orders import find_order
from fsr.formats.tasks import PUT_IN_ORDER, SELECT_ALL, is_ordering, with_task
from fsr.types import Item


def with_keys(item: Item, keys: Sequence[int]) -> Item:
    """Several keys make a selection. They make an ordering if they are all of its options, in a new order."""
    keys = list(dict.fromkeys(keys))
    if len(keys) == 1:
        return replace(item, key=keys[0])
    is_shuffled = len(keys) == len(item.question.options) > 2 and keys != sorted(keys)
    item = with_task(item, PUT_IN_ORDER if is_shuffled else SELECT_ALL)
    if is_ordering(item) and len(keys) < len(item.question.options):
        raise InputError(f"The answer does not name each of the {len(item.question.options)} events once.")
    return replace(item, key=None, keys=tuple(keys if is_ordering(item) else sorted(keys)))


def with_written_key(item: Item, answer: str) -> Item:
    """Raises InputError if the key fits no option."""
    numbers = [letter for letter in item.letters if letter.isdecimal()]
    order = find_order(answer, item, numbers=numbers) if is_ordering(item) else []
    try:
        return with_keys(item, order or find_keys(answer, item.question.options, item.letters))
    except InputError:
        if unkeyed := without_right_option(item, answer):
            return unkeyed
        raise
