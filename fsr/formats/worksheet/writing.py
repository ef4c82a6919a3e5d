"""Questions as a worksheet, in the form that reads back most surely."""

import re
from collections.abc import Sequence
from itertools import groupby

from fsr.types import Item


def write_questions(items: Sequence[Item]) -> str:
    blocks = []
    for place, item in enumerate(items, start=1):
        number = next(
            (each for each in (item.number, str(item.id)) if each and re.fullmatch(r"[0-9]{1,3}", each)), place
        )
        plain = Item(item.story, item.question, item.key, answers=item.answers)  # lettered from A, with no gaps
        lines = [f"{number}. {item.question.text}"]
        lines += [f"{plain.letter(index)}. {option}" for index, option in enumerate(item.question.options)]
        if plain.key_text:  # in brackets, a letter cannot be taken for an option's text
            lines.append(f"ANSWER: {plain.key_text}" if item.key is None else f"ANSWER: ({plain.key_text})")
        blocks.append("\n".join(" ".join(line.split()) for line in lines))
    return "\n\n".join(blocks)


def write_stories(items: Sequence[Item]) -> str:
    """Each story, and below it its questions."""
    return "\n\n".join(
        f"Passage {number}\n\n{story}\n\nQuestions\n\n{write_questions(list(own))}"
        for number, (story, own) in enumerate(groupby(items, key=lambda item: item.story), start=1)
    )
