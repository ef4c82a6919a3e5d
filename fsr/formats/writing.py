"""Questions as they were read, in forms that can be read again: JSON Lines, CSV and worksheet text."""

import csv
import io
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from string import ascii_uppercase
from typing import Any

from fsr.formats.formulas import with_formula_guard
from fsr.types import Item


def to_row(item: Item) -> dict[str, Any]:
    """`letters` is always there, since it shows a reader of the row that a number in `answer` is an index."""
    options = item.question.options
    answers = None if item.answers is None else list(item.answers)
    optional = {
        "answer": item.key if item.key is not None else list(item.keys) or answers,
        "number": item.number,
        "id": item.id,
        "story_labels": _labels_of(item) or None,
        "error": item.problem,
    }
    return {
        "story": item.story,
        "question": item.question.text,
        "options": list(options),
        "letters": [item.letter(place) for place in range(len(options))],
    } | {name: value for name, value in optional.items() if value is not None}


def write_json_lines(items: Sequence[Item]) -> str:
    return "".join(f"{json.dumps(to_row(item))}\n" for item in items)


def write_csv(items: Sequence[Item]) -> str:
    """The byte-order mark makes Excel read UTF-8."""
    letters = ascii_uppercase[: max((len(item.question.options) for item in items), default=0)]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["number", "story", "question", *letters, "answer", "error", "story_labels"])
    for place, item in enumerate(items, start=1):
        options = [*item.question.options, *[""] * len(letters)][: len(letters)]
        is_list = item.answers is not None and len(item.answers) != 1
        key = json.dumps(item.answers, ensure_ascii=False) if is_list else replace(item, letters=()).key_text
        cells = [number_of(item, place), item.story, item.question.text, *options, key, item.problem or ""]
        writer.writerow([*map(with_formula_guard, cells), json.dumps(_labels_of(item)) if item.labels else ""])
    return f"\ufeff{text.getvalue()}"


def write_aiken(items: Sequence[Item]) -> str:
    """Moodle's Aiken format has no story, and only the questions that `fits_aiken`."""
    return "".join(f"{_write_question(item, '')}\n\n" for item in items if fits_aiken(item))


def fits_aiken(item: Item) -> bool:
    return item.key is not None and not item.problem


def write_questions(items: Sequence[Item]) -> str:
    """As a worksheet has them, without their stories."""
    return "\n\n".join(
        _write_question(item, f"{number_of(item, place)}. ") for place, item in enumerate(items, start=1)
    )


def number_of(item: Item, place: int) -> str:
    has_number = str(item.id).isdecimal() and len(str(item.id)) < 4
    return item.number or str(item.id if has_number else place)


def _labels_of(item: Item) -> list[dict[str, Any]]:
    return [asdict(label) for label in item.labels]


def _write_question(item: Item, label: str) -> str:
    item = replace(item, letters=())  # from A, with no gaps
    lines = [label + item.question.text]
    lines += [f"{item.letter(index)}. {option}" for index, option in enumerate(item.question.options)]
    lines += [f"ANSWER: {item.key_text}"] if item.key_text else []
    return "\n".join(" ".join(line.split()) for line in lines)


WRITERS: dict[str, Callable[[Sequence[Item]], str]] = {
    ".jsonl": write_json_lines,
    ".csv": write_csv,
    ".txt": write_aiken,
}
