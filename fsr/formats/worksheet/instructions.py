"""The task that an instruction sets for the questions below it."""

import re

from fsr.formats.tasks import is_ordering, with_task
from fsr.formats.worksheet.labels import value_of
from fsr.formats.worksheet.wording import MOST_TASK_WORDS, is_open_question, sentences
from fsr.types import Item

_RANGE = re.compile(r"\bquestions? (\d{1,3})(?:(?: ?[-\u2013] ?| (?:and|to|through) )(\d{1,3}))?", re.IGNORECASE)
_ABOUT_OPTIONS = re.compile(
    r"\b(?:answer|option|choice|letter|box|question|statement|appl|correct|right|true)", re.IGNORECASE
)


def under_instruction(item: Item, instruction: str) -> Item:
    """With the sentence that asks for several of its options, or for their order. "Circle all the nouns" does not."""
    if (found := _RANGE.search(instruction)) and item.number:
        first, last = int(found[1]), int(found[2] or found[1])
        instruction = instruction if first <= value_of(item.number) <= last else ""
    for sentence in sentences(instruction):
        words = sentence.rstrip(".: ").rpartition(": ")[2].strip("().").split()
        if (tasked := with_task(item, f"{' '.join(words)}.")) is item:
            continue
        if is_ordering(tasked):
            return item if is_open_question(item.question.text) else tasked
        if len(words) <= MOST_TASK_WORDS or _ABOUT_OPTIONS.search(sentence):
            return tasked
    return item
