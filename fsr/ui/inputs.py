"""From what a visitor typed or uploaded to a sheet of questions."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from textwrap import shorten
from typing import Any, NamedTuple

from fsr import limits
from fsr.errors import FSRError, InputError, LimitError
from fsr.formats import read_items, read_sheet
from fsr.formats.sheet import Sheet
from fsr.formats.tagged import is_tagged, mark_labels, with_labels, write_tagged
from fsr.formats.worksheet import read_worksheet
from fsr.formats.worksheet.stories import Story, Use, content_words, use_of
from fsr.formats.worksheet.wording import PROBABLY, asking, is_title_case
from fsr.formats.writing import write_questions
from fsr.layout import LONGEST_TITLE
from fsr.paths import ASSETS
from fsr.types import Item
from fsr.worksheets.exports import find_heading

TITLE_LINES = 8  # a title is among this many of the first lines that are left out


class Opened(NamedTuple):
    """The boxes' new texts, and notes on what could not be put in them."""

    story: str
    questions: str
    title: str
    notes: list[str]


def read_typed(story: str, questions: str) -> Sheet:
    """A whole worksheet may be pasted into either box. A story may have no questions."""
    limits.check_length(story, "The story", limits.MAX_STORY_CHARACTERS)
    limits.check_length(questions, "The worksheet", limits.MAX_WORKSHEET_CHARACTERS)
    sheet = read_worksheet(questions if questions.strip() else story, is_limited=True)
    limits.check_question_count(len(sheet.items))
    if story.strip() and questions.strip():
        if sheet.items and not is_tagged(questions) and _has_own_story(sheet, story):
            note = "The text above the questions is used as the story, in place of the one in the Story box."
            sheet = replace(sheet, notes=[note, *sheet.notes])
        else:
            sheet = read_worksheet(questions, story=story)
            limits.check_question_count(len(sheet.items))
    elif not questions.strip() and not any(item.story for item in sheet.items):
        return Sheet([], story)  # even if it reads like a question or an instruction
    return replace(sheet, items=list(map(with_labels, sheet.items)))


def find_faults(sheet: Sheet) -> dict[str | int, str]:
    """What would be refused: each story by its text, and each question by its place from 0."""
    faults: dict[str | int, str] = {
        story: _fault(limits.check_story, story) for story in {item.story for item in sheet.items} or {sheet.story}
    }
    for place, item in enumerate(sheet.items):
        faults[place] = item.problem or _fault(limits.check_question, item.question)
    return faults


def find_title(sheet: Sheet) -> str:
    """The story's own heading, or else the left-out line that looks like a title and has most of the story's words."""
    lines = (line for line in sheet.skipped[:TITLE_LINES] if len(line) <= LONGEST_TITLE and not set(line) & set("_:."))
    own = content_words(sheet.story)
    titles = filter(is_title_case, lines)
    return find_heading(sheet.story) or max(titles, key=lambda line: len(content_words(line) & own), default="")


def read_upload(path: Path, story: str, questions: str, name: str = "") -> Opened:
    """`story` and `questions` are what the boxes hold, and `name` is the file's name as its owner knows it."""
    name = name or path.name
    try:
        if path.stat().st_size > limits.MAX_UPLOAD_BYTES:
            raise LimitError(f"{path} is larger than the limit of {limits.MAX_UPLOAD_BYTES // 2**20} MB.")
        sheet = read_sheet(path, is_upload=True)
    except FSRError as error:
        raise InputError(str(error).replace(str(path), name).replace(path.name, name)) from error
    if not sheet.items and not sheet.story.strip():
        raise InputError(f"{name} holds no story and no questions.")
    limits.check_question_count(len(sheet.items))
    limits.check_length(sheet.story, "The story", limits.MAX_STORY_CHARACTERS)
    title, notes = find_title(sheet) or Path(name).stem, list(sheet.notes)
    if not sheet.items:
        return Opened(
            sheet.story, questions, title, [f"{name} holds no questions, so it is used as the story.", *notes]
        )
    if not any(item.story for item in sheet.items):
        advice = "yours is kept" if story.strip() else "paste one under Story"
        notes.insert(0, f"{name} holds no story, so {advice}.")
    notes += [f"{item.question.text!r} cannot be answered. {item.problem}" for item in sheet.items if item.problem]
    if skipped := [shorten(line, 80) for line in dict.fromkeys(sheet.skipped) if line != title]:
        notes.append("Left out: " + " | ".join(skipped))
    story, questions = _fill_boxes(sheet.items, story)
    limits.check_length(questions, "The worksheet", limits.MAX_WORKSHEET_CHARACTERS)
    return Opened(story, questions, title, notes)


def load_examples() -> dict[str, tuple[str, str]]:
    """The two boxes' texts, by name. Only the last keeps its keys, to show the marking."""
    items = read_items(ASSETS / "examples.jsonl")
    unkeyed = [item if item.story == items[-1].story else replace(item, key=None, answers=None) for item in items]
    groups = [list(own) for _, own in groupby(unkeyed, key=lambda item: item.story)]
    return {str(own[0].id).partition(",")[0]: (own[0].story, write_questions(own)) for own in groups}


def _fault(check: Callable[[Any], None], value: object) -> str:
    try:
        check(value)
    except InputError as error:
        return str(error)
    return ""


def _has_own_story(sheet: Sheet, story: str) -> bool:
    """Whether the text above the first question is a story, and no lead-in, instruction or unnumbered question."""
    if all(asking(line) >= PROBABLY for line in sheet.story.split("\n") if line):
        return False
    asked = content_words(
        " ".join(text for item in sheet.items for text in (item.question.text, *item.question.options))
    )
    return use_of(Story(sheet.story), Story(story), asked) is Use.STORY


def _fill_boxes(items: Sequence[Item], story: str) -> tuple[str, str]:
    """An ordinary worksheet where that reads back as the very same questions, and otherwise the tagged form."""
    if len({item.story for item in items}) > 1:
        return "", write_tagged(items, with_stories=True)
    story, plain = mark_labels(items[0]) or story, write_questions(items)
    with suppress(FSRError):
        if list(map(_as_asked, read_typed(story, plain).items)) == list(map(_as_asked, items)):
            return story, plain
    return story, write_tagged(items, with_stories=False)


def _as_asked(item: Item) -> tuple[object, ...]:
    letters = [item.letter(place).upper() for place in range(len(item.question.options))]
    return item.question, letters, item.key, item.keys, item.answers, item.problem
