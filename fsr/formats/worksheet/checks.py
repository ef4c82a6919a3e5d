"""Warnings about a worksheet's questions as a whole."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from fsr.formats.tasks import is_ordering
from fsr.formats.worksheet.labels import value_of
from fsr.formats.worksheet.stories import content_words
from fsr.types import Item


def check_numbers(items: Sequence[Item]) -> Iterator[str]:
    """Numbers may start again at 1, and the parts of a question share one."""
    numbers = (number for item in items for number in _numbers_of(item) if value_of(number))
    for earlier, later in pairwise(numbers):
        step = value_of(later) - value_of(earlier)
        if value_of(later) != 1 and step != 1 and (step or later == earlier):
            yield f"Question {earlier} is followed by question {later}, so one may be missing or misnumbered."


def _numbers_of(item: Item) -> Sequence[str]:
    """An ordering with no number may have events that are numbered among the questions."""
    if item.number:
        return [item.number]
    return item.letters if item.letters[:1] != ("1",) and is_ordering(item) else ()


def check_subject(items: Sequence[Item]) -> Iterator[str]:
    """An agenda, too, has a few lines of text with numbered questions below them."""
    if len(items) > 1 and all(item.story and not (item.question.options or item.key_text) for item in items):
        known = {word for story in {item.story for item in items} for word in content_words(story)}
        if not any(known & content_words(item.question.text) for item in items):
            yield "This may not be a worksheet: its questions share no word with the text above them."
