"""An ordering's key where a list of keys spreads it over several entries."""

import re
from collections.abc import Sequence

from fsr.formats.keying import with_keys
from fsr.formats.keys import plain
from fsr.formats.orders import by_ranks, find_order
from fsr.formats.tasks import is_ordering
from fsr.types import Item

MOST_ROWS = 300  # that are searched for each ordering
_RANK = re.compile(r"(\d{1,2})\D{0,20}$")
_NUMBER_AND_RANK = re.compile(r"(\d{1,3})\W{1,4}(\d{1,2})\.?")


def take_event_keys(items: Sequence[Item], rows: Sequence[str]) -> tuple[list[Item], list[str]]:
    """The questions with those keys, and the other rows."""
    items, rows = list(items), list(rows)
    for place, item in enumerate(items):
        if not is_ordering(item):
            continue
        for start in range(min(len(rows), MOST_ROWS)):
            own = rows[start : start + len(item.question.options)]
            order = _written_out(item, own) or _by_numbers(item, own)
            if not order and item.number is None and rows[start][:1].isalpha():  # "Order: 3, 1, 2"
                own, order = own[:1], find_order(rows[start].rpartition(":")[2], item)
            if order:
                items[place] = with_keys(item, order)
                del rows[start : start + len(own)]
                break
    return items, rows


def _written_out(item: Item, rows: Sequence[str]) -> list[int]:
    """From a row for each event. They have their ranks beside them, or else stand in sequence."""
    texts = [plain(option) for option in item.question.options]
    keys, ranks = [], []
    for row in map(plain, rows):
        if len(named := [key for key, text in enumerate(texts) if text in row]) != 1 or named[0] in keys:
            return []
        keys += named
        ranks.append(found[1] if (found := _RANK.search(row.replace(texts[named[0]], ""))) else "")
    return [keys[row] for row in by_ranks(ranks)] or keys if len(keys) == len(texts) else []


def _by_numbers(item: Item, rows: Sequence[str]) -> list[int]:
    """For events that are numbered among the questions, each with its rank as its key."""
    if item.number is not None:
        return []
    entries = [found.groups() for row in rows if (found := _NUMBER_AND_RANK.fullmatch(row))]
    return by_ranks([rank for _, rank in entries]) if tuple(number for number, _ in entries) == item.letters else []
