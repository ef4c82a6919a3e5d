"""Questions from rows with named fields, whether a table's or JSON's. A bad row becomes an item with a `problem`."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from string import ascii_uppercase
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from fsr.errors import InputError
from fsr.formats.keys import without_tick
from fsr.formats.sheet import Sheet
from fsr.formats.tables.cells import read_list, split_options
from fsr.formats.tables.columns import Column, column_of, plain_name
from fsr.formats.tables.key_column import KeyColumn, Unkeyed, is_given, read_order
from fsr.formats.tasks import PUT_IN_ORDER, SELECT_ALL, with_task
from fsr.formats.worksheet.wording import is_open_question
from fsr.types import Item, Question, StoryLabel

_KEY_NAME = re.compile(r"answer|key|correct|right|solution", re.IGNORECASE)
_TYPED_ANSWER = re.compile(r"fill|short|open|typ(?:e|ing)", re.IGNORECASE)
_SELECTION = re.compile(r"checkbox|multi(?:ple)?(?:select|answer|response)|select(?:all|many|multiple)|m[sra]q?$")
_ORDERING = re.compile(r"(?:re|putin)?order|sequenc|sort|ord$")
_LETTERS = frozenset("ABCDEabcde")
_LABELS = TypeAdapter(tuple[StoryLabel, ...])


class Row(NamedTuple):
    place: str  # "line 3"
    fields: Mapping[str, Any] | InputError


@dataclass
class Fields:
    """A row's values, by what their names mean."""

    known: dict[str, Any] = field(default_factory=dict)
    options: dict[str, str] = field(default_factory=dict)  # by the labels of their columns
    wrong: list[str] = field(default_factory=list)
    others: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, values: Mapping[str, Any], meaning: Callable[[str], Column | None]) -> "Fields":
        fields, ranked = cls(), []
        for name, value in values.items():
            if (column := meaning(name)) is None:
                fields.others[name] = value
            elif column.field == "option":
                fields.options |= {column.label: str(value)} if is_given(value) else {}
            elif column.field == "wrong":
                listed = read_list(value) or [value] if isinstance(value, str) else value
                fields.wrong += map(str, filter(is_given, listed if isinstance(listed, list) else [listed]))
            else:
                is_turns = name == "dialogue" and isinstance(value, str)  # DREAM's, as a list in one cell
                value = read_list(value) or value if is_turns else value
                ranked.append((column.rank, column.field, value))
        fields.known = {name: value for _, name, value in sorted(ranked, key=lambda each: -each[0])}
        if isinstance(turns := fields.known.get("story"), list) and all(isinstance(each, str) for each in turns):
            fields.known["story"] = "\n".join(turns)
        keys = [value for rank, name, value in ranked if name == "answer" and rank > 1 and is_given(value)]
        if keys and isinstance(values.get("answers"), list) and "options" not in fields.known:
            fields.known |= {"options": values["answers"], "answer": keys[0]}  # beside a field such as "correct"
        fields._take_option_objects()
        return fields

    def _take_option_objects(self) -> None:
        """Quiz apps list options as {"text": "Mo", "correct": true}, and may call them answers."""
        listed = self.known.get(name := "options" if "options" in self.known else "answer")
        if not isinstance(listed, list) or not all(isinstance(each, Mapping) and "text" in each for each in listed):
            return
        marks = [[value for key, value in each.items() if "correct" in key.lower()] for each in listed]
        if name == "options" or any(marks):
            self.known["options"] = [each["text"] for each in listed]
        if any(marks):
            self.known["answer"] = [letter for letter, own in zip(ascii_uppercase, marks, strict=False) if any(own)]

    @property
    def has_question(self) -> bool:
        return bool(self.options) or any(is_given(self.known.get(name)) for name in ("question", "options", "answer"))


def read_rows(rows: Sequence[Row], *, story: str = "", is_table: bool) -> Sheet:
    """A row with no story has the one above it in a table, and elsewhere the file's only one."""
    meaning = cache(column_of)
    named = [Fields.of(row.fields if isinstance(row.fields, Mapping) else {}, meaning) for row in rows]
    stories = {text for fields in named if isinstance(text := fields.known.get("story"), str) and text.strip()}
    story = stories.pop() if len(stories) == 1 and not story else story
    read: list[tuple[str, Unkeyed]] = []
    skipped = []
    for row, fields in zip(rows, named, strict=True):
        own = fields.known["story"] if is_given(fields.known.get("story")) else story
        story = own if is_table else story
        try:
            if isinstance(row.fields, InputError):
                raise row.fields
            values = [str(value) for value in row.fields.values() if is_given(value)]
            is_header = row is rows[0] and not fields.known and any(each.has_question for each in named[1:2])
            if fields.has_question or len(rows) == 1 or not (is_table or is_header or values == [own]):
                read.append((row.place, _read_item(fields, own, is_table)))
            elif others := [value for value in values if value != own]:
                skipped.append(" ".join(others))  # such as a template's unused rows, or a data set's name
        except InputError as error:
            item = Item(str(own), Question(str(fields.known.get("question") or "")), id=_id(fields))
            read.append((row.place, Unkeyed(_refused(item, row.place, error))))
    column = KeyColumn([unkeyed for _, unkeyed in read])
    return Sheet.of([_with_key(column, *each) for each in read], _unused_keys(named), skipped)


def _read_item(fields: Fields, story: Any, is_table: bool) -> Unkeyed:
    question, answer = fields.known.get("question"), fields.known.get("answer")
    if not isinstance(question, str):
        raise InputError('"question" is missing, or is not text.')
    if not isinstance(story, str):
        raise InputError('"story" is not text.')
    columns, options = _read_options(fields)
    if _TYPED_ANSWER.search(str(fields.known.get("type", ""))) and options:
        columns, options, answer = (), (), list(options)  # the answers that the quiz tool accepts
    ticked = [bare for each in options if (bare := without_tick(each.strip())) != each.strip()]
    is_ticked = is_table and 0 < len(ticked) < max(2, len(options)) and not is_given(answer)
    if is_ticked:
        answer, options = ticked, tuple(map(without_tick, options))
    letters = tuple(label for label in columns if label.isalpha())
    item = Item(story, Question(question, options), id=_id(fields), letters=letters, labels=_read_labels(fields))
    if not is_table and isinstance(fields.others.get("letters"), list):
        return Unkeyed(_as_exported(item, fields), answer, is_index=True)
    numbers = tuple(int(label) for label in columns if label.isdecimal())
    row = Unkeyed(item, answer, numbers, is_text=is_ticked or bool(fields.wrong), is_timed="time" in fields.known)
    return replace(row, item=_with_type(row, fields))


def _with_type(row: Unkeyed, fields: Fields) -> Item:
    """With the task that a quiz tool's type column sets. "Sequence" may also name the skill that a choice tests."""
    name = plain_name(str(fields.known.get("type") or fields.others.get("type") or fields.others.get("Type") or ""))
    if _ORDERING.match(name):
        is_order = read_order(row) if is_given(row.answer) else not is_open_question(row.item.question.text)
        return with_task(row.item, PUT_IN_ORDER) if is_order else row.item
    return with_task(row.item, SELECT_ALL) if _SELECTION.match(name) else row.item


def _read_labels(fields: Fields) -> tuple[StoryLabel, ...]:
    """A table holds them as JSON in one cell."""
    given = fields.others.get("story_labels") or ()
    try:
        return _LABELS.validate_json(given) if isinstance(given, str) else _LABELS.validate_python(given)
    except ValidationError as error:
        raise InputError('"story_labels" must be a list of objects with "kind", "name" and "start".') from error


def _as_exported(item: Item, fields: Fields) -> Item:
    """With the fields that only `fsr read` writes."""
    problem = fields.others.get("error")
    letters = tuple(map(str, fields.others["letters"]))
    return replace(item, letters=letters, problem=str(problem) if problem else item.problem)


def _read_options(fields: Fields) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The labels of their columns, where each has its own, and their texts."""
    given = fields.known.get("options")
    if isinstance(given, Mapping):
        given = given.get("text", list(given.values()))
    elif isinstance(given, str) and given.strip():
        given = split_options(given)
    if is_given(given):
        if not isinstance(given, list) or not all(isinstance(each, str | int | float) for each in given):
            raise InputError('"options" must be a list of texts.')
        return (), tuple(map(str, given))
    if fields.wrong:
        if not is_given(answer := fields.known.get("answer")):
            raise InputError("It has wrong answers, but not the right one.")
        return (), tuple(sorted([str(answer), *fields.wrong]))
    labels = tuple(sorted(fields.options))
    return labels, tuple(fields.options[label] for label in labels)


def _with_key(column: KeyColumn, place: str, unkeyed: Unkeyed) -> Item:
    try:
        return column.read(unkeyed)
    except InputError as error:
        return _refused(unkeyed.item, place, error)


def _refused(item: Item, place: str, error: InputError) -> Item:
    return replace(item, problem=f"{place[0].upper()}{place[1:]}: {error}")


def _unused_keys(rows: Sequence[Fields]) -> list[str]:
    """In a file with no keys, the columns whose name or letters suggest that they hold them."""
    if any(is_given(fields.known.get("answer")) for fields in rows):
        return []
    columns: dict[str, set[str]] = {}
    for fields in rows:
        for name, value in fields.others.items():
            columns.setdefault(name, set()).update([str(value)] if is_given(value) else [])
    return [
        f'The column "{name}" looks like a key, but is not used. Name it "answer" if it is one.'
        for name, values in columns.items()
        if values and (_KEY_NAME.search(name) or values <= _LETTERS)
    ]


def _id(fields: Fields) -> Any:
    return given if is_given(given := fields.known.get("id")) else None
