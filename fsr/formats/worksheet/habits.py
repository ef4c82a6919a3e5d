"""Readings of a question that only hold where most of a worksheet's questions are written in the same way."""

from dataclasses import replace

from fsr import limits
from fsr.formats.tasks import is_ordering, is_selection
from fsr.formats.worksheet.kinds import is_instruction
from fsr.formats.worksheet.questions import with_key
from fsr.formats.worksheet.stories import Story
from fsr.formats.worksheet.wording import asking, sentences
from fsr.types import Item
from fsr.wording.choosing import read_statements


def with_own_passages(items: list[Item]) -> list[Item]:
    """Where most questions hold a passage before their last sentence, that is their story."""
    stories = {text: Story(text) for text in {item.story for item in items}}
    split = {}
    for place, item in enumerate(items):
        *told, asked = sentences(item.question.text)
        passage = Story(" ".join(told))
        if not told or told[-1].endswith("?") or is_instruction(passage.text) or _needs_whole_text(item):
            continue
        if not item.story or (len(told) > 1 and not passage.is_about(stories[item.story])):
            split[place] = replace(item, story=passage.text, labels=(), question=replace(item.question, text=asked))
    is_usual = 2 * len(split) > len(items) and (len(split) > 1 or not items[0].story)
    return [
        split.get(place, item) if is_usual or len(item.question.text) > limits.MAX_QUESTION_CHARACTERS else item
        for place, item in enumerate(items)
    ]


def _needs_whole_text(item: Item) -> bool:
    """Whether its last sentence alone would lose its statements or its task."""
    last = replace(item, question=replace(item.question, text=sentences(item.question.text)[-1]))
    return bool(read_statements(item.question)) or any(has(item) > has(last) for has in (is_ordering, is_selection))


def with_written_answers(items: list[Item], notes: list[str]) -> list[Item]:
    """Where most open questions are followed by a plain statement, that is their key."""
    unkeyed = [place for place, item in enumerate(items) if not (item.question.options or item.key_text)]
    split = {}
    for place in unkeyed:
        item = items[place]
        asked, _, rest = item.question.text.rpartition("? ")
        if asked and rest[:1].isalnum() and not (asking(rest) or is_instruction(rest)):
            split[place] = with_key(replace(item, question=replace(item.question, text=f"{asked}?")), rest, notes)
    if len(split) < 2 or 2 * len(split) <= len(unkeyed):
        return items
    notes.append("The text after each open question is read as its key.")
    return [split.get(place, item) for place, item in enumerate(items)]
