"""MCTest's files: a story and its four questions on each line of a .tsv, and the keys in the .ans beside it."""

import csv
import re
from pathlib import Path

from fsr.errors import InputError
from fsr.formats.text import numbered_lines, read_text
from fsr.types import Item, Question

QUESTIONS, LETTERS = 4, "ABCD"
_FIELDS_A_QUESTION = 1 + len(LETTERS)
_FIELDS = 3 + QUESTIONS * _FIELDS_A_QUESTION
_QUESTION = re.compile(r"\s*(one|multiple):(.*)", re.IGNORECASE)
# MCTest's own quotation marks are plain text. A spreadsheet that saves it again wraps such fields, and doubles them.
_SPREADSHEET_QUOTING = re.compile(r'^"|\t"[^"\t]*(""[^"\t]*)+"(\t|$)')


def is_mctest(text: str) -> bool:
    return re.search(r'\t"? *(?:one|multiple):', text[:20_000], re.IGNORECASE) is not None


def read_mctest(path: Path) -> list[Item]:
    lines = numbered_lines(read_text(path))
    keys = _read_keys(path.with_suffix(".ans"), stories=len(lines))
    quoted = any(_SPREADSHEET_QUOTING.search(line) for _, line in lines)
    items = []
    for row, (number, line) in enumerate(lines):
        fields = next(csv.reader([line.rstrip("\t")], delimiter="\t")) if quoted else line.rstrip("\t").split("\t")
        if len(fields) != _FIELDS:
            raise InputError(f"line {number}: MCTest has {_FIELDS} tab-separated fields, not {len(fields)}.")
        story_id, _properties, story, *rest = fields
        story = story.replace("\\newline", "\n").replace("\\tab", "\t")
        for index in range(QUESTIONS):
            text, *options = rest[index * _FIELDS_A_QUESTION : (index + 1) * _FIELDS_A_QUESTION]
            if not (marked := _QUESTION.match(text)):
                raise InputError(f'line {number}: question {index + 1} lacks MCTest\'s "one:" or "multiple:".')
            question = Question(marked[2].strip(), tuple(options))
            key = keys[row][index] if keys else None
            items.append(Item(story, question, key, f"{story_id}.{index}", kind=marked[1].lower()))
    return items


def _read_keys(path: Path, *, stories: int) -> list[list[int]] | None:
    if not path.exists():
        return None
    keys = []
    for number, line in numbered_lines(read_text(path)):
        letters = line.upper().split()
        if len(letters) != QUESTIONS or not set(letters) <= set(LETTERS):
            raise InputError(f"{path}, line {number}: expected {QUESTIONS} letters from A to D.")
        keys.append([LETTERS.index(letter) for letter in letters])
    if len(keys) != stories:
        raise InputError(f"{path} has keys for {len(keys)} stories, but there are {stories}.")
    return keys
