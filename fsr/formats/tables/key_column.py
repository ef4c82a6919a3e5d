"""Whether a file's keys are letters, texts or positions. A "2" may be a text or a position, so all rows decide."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from fsr.english import TRUE_OR_FALSE, YES_OR_NO, implied_options
from fsr.errors import InputError
from fsr.formats.keying import with_keys, with_written_key
from fsr.formats.keys import by_letters, by_text, listed_names, plain
from fsr.formats.open_keys import listed_answers
from fsr.formats.orders import find_order
from fsr.formats.tables.cells import read_list
from fsr.formats.tasks import is_ordering
from fsr.formats.worksheet.wording import is_open_question, opens_question
from fsr.types import Item

_TRUTH = {"true": 0, "false": 1, "yes": 0, "no": 1, "t": 0, "f": 1}
_POSITION = re.compile(r"[0-9]{1,2}(?:\.0+)?")
_BINARY = {"1": 0, "0": 1}


class Form(Enum):
    LETTER = auto()
    TEXT = auto()
    POSITION = auto()  # the number of the option's column, or an index in JSON
    FROM_0 = auto()
    FROM_1 = auto()


@dataclass(frozen=True)
class Unkeyed:
    """An item, and its key as the file gives it."""

    item: Item
    answer: Any = None
    numbers: tuple[int, ...] = ()  # of the options' columns
    is_index: bool = False  # the row itself shows that its key is an index, or
    is_text: bool = False  # that it is a text
    is_timed: bool = False  # as in a quiz tool's template, which asks for a position


def is_given(value: Any) -> bool:
    return bool(value.strip()) if isinstance(value, str) else value not in (None, [])


class KeyColumn:
    def __init__(self, rows: Sequence[Unkeyed]) -> None:
        keyed = [row for row in rows if is_given(row.answer) and not is_ordering(row.item)]
        self._fits = Counter(form for row in keyed if row.item.question.options for form in _readings(row))
        open_answers = [(row.item.question.text, str(row.answer)) for row in keyed if not row.item.question.options]
        self._is_binary = all(answer in _BINARY and not is_open_question(text) for text, answer in open_answers)

    def read(self, row: Unkeyed) -> Item:
        item, options = row.item, row.item.question.options
        if not options:
            return self._read_open(row)
        if not is_given(row.answer):
            return item
        if is_ordering(item) and (order := read_order(row)):
            return with_keys(item, order)
        readings = _readings(row)
        if self._fits[Form.FROM_0] != self._fits[Form.FROM_1]:
            readings.pop(min(Form.FROM_0, Form.FROM_1, key=self._fits.__getitem__), None)
        if not readings:
            return with_written_key(item, str(row.answer))
        most = max(self._fits[form] for form in readings)
        best = {form: keys for form, keys in readings.items() if self._fits[form] == most}
        first, *others = best.values()
        if Form.LETTER in best or all(keys == first for keys in others):
            return with_keys(item, first)
        if row.is_timed and row.numbers and Form.POSITION in best:
            return with_keys(item, best[Form.POSITION])
        if Form.TEXT in best:
            remedy = "Give the option's text, in quotes." if type(row.answer) is int else "Give the option's letter."
            raise InputError(f"The answer {row.answer} is both an index and an option. {remedy}")
        raise InputError(f"The answer {row.answer} could count from 0 or from 1. Give the option's letter or text.")

    def _read_open(self, row: Unkeyed) -> Item:
        """A key of true or false, or a whole column of 1 and 0, shows that a question has two options."""
        question, answer = row.item.question, row.answer
        name = plain(str(answer))
        key = _BINARY.get(name) if self._is_binary else _TRUTH.get(name)
        if key is not None and not is_open_question(question.text):
            is_yes_or_no = opens_question(question.text) or name in ("yes", "no")
            pair = implied_options(question.text) or (YES_OR_NO if is_yes_or_no else TRUE_OR_FALSE)
            return replace(row.item, question=replace(question, options=pair), key=key)
        if isinstance(answer, str) and (listed := read_list(answer)) is not None:
            answer = listed
        if isinstance(answer, Mapping):
            answer = answer.get("text")
        if isinstance(answer, list):  # an empty list says that the story has no answer, and an empty cell says nothing
            texts = (each.get("text", "") if isinstance(each, Mapping) else each for each in answer)
            return replace(row.item, answers=listed_answers(list(map(str, texts))))
        return replace(row.item, answers=listed_answers([str(answer)]) if is_given(answer) else None)


def read_order(row: Unkeyed) -> list[int]:
    """An ordering's key. Its numbers are those of the options' columns, or positions from 0 or from 1."""
    listed, count = _listed(row), len(row.item.question.options)
    names = [name for each in listed for name in listed_names(str(each))]
    if sorted(names) == sorted(map(str, range(count))):
        return list(map(int, names))
    numbers = [str(number) for number in row.numbers or range(1, count + 1)]
    return find_order(listed, row.item, numbers=numbers)


def _listed(row: Unkeyed) -> list[Any]:
    """A cell may hold a list, unless that is an option's own text."""
    answer = row.answer
    if isinstance(answer, str) and answer not in row.item.question.options:
        answer = read_list(answer) or answer
    return answer if isinstance(answer, list) else [answer]


def _readings(row: Unkeyed) -> dict[Form, list[int]]:
    """The options that a key names, in each form that it fits."""
    options, listed = row.item.question.options, _listed(row)
    texts = [by_text(str(each), options) for each in listed]
    readings = {
        Form.LETTER: by_letters(", ".join(map(str, listed)), options, row.item.letters),
        Form.TEXT: [keys[0] for keys in texts] if all(texts) else [],
    }
    names = [name for each in listed for name in listed_names(str(each))]
    if all(map(_POSITION.fullmatch, names)):
        numbers = [int(float(name)) for name in names]
        count = len(options)
        if row.numbers or all(type(each) is int for each in listed):
            scales = {Form.POSITION: row.numbers or tuple(range(count))}
        else:
            scales = {Form.FROM_0: tuple(range(count)), Form.FROM_1: tuple(range(1, count + 1))}
        for form, scale in scales.items():
            readings[form] = list(map(scale.index, numbers)) if set(numbers) <= set(scale) else []
    stated = Form.POSITION if row.is_index else Form.TEXT if row.is_text else None
    if stated is not None and readings.get(stated):
        return {stated: readings[stated]}
    return {form: keys for form, keys in readings.items() if keys}
