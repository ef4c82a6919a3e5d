"""MCTest's files: a story and its four questions on each line of a .tsv, and the keys in the .ans beside it."""

import re
from pathlib import Path

from fsr.errors import InputError
from fsr.formats.text import numbered_lines
from fsr.types import Item, Question

QUESTIONS, LETTERS = 4, "ABCD"
_FIELDS_A_QUESTION = 1 + len(LETTERS)
_FIELDS = 3 + QUESTIONS * _FIELDS_A_QUESTION


def read_mctest(path: Path) -> list[Item]:
    lines = numbered_lines(path)
    keys = _read_keys(path.with_suffix(".ans"), stories=len(lines))
    items = []
    for row, (number, line) in enumerate(lines):
        fields = line.rstrip("\t").split("\t")
        if len(fields) != _FIELDS:
            raise InputError(f"{path}, line {number}: MCTest has {_FIELDS} tab-separated fields, not {len(fields)}.")
        story_id, _properties, story, *rest = fields
        story = story.replace("\\newline", "\n").replace("\\tab", "\t")
        for index in range(QUESTIONS):
            text, *options = rest[index * _FIELDS_A_QUESTION : (index + 1) * _FIELDS_A_QUESTION]
            question = Question(re.sub(r"^(one|multiple):", "", text).strip(), tuple(options))
            items.append(Item(story, question, keys[row][index] if keys else None, f"{story_id}.{index}"))
    return items


def _read_keys(path: Path, *, stories: int) -> list[list[int]] | None:
    if not path.exists():
        return None
    keys = []
    for number, line in numbered_lines(path):
        letters = line.upper().split()
        if len(letters) != QUESTIONS or not set(letters) <= set(LETTERS):
            raise InputError(f"{path}, line {number}: expected {QUESTIONS} letters from A to D.")
        keys.append([LETTERS.index(letter) for letter in letters])
    if len(keys) != stories:
        raise InputError(f"{path} has keys for {len(keys)} stories, but there are {stories}.")
    return keys
