"""From what a visitor typed or uploaded to a sheet of questions."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from textwrap import shorten

from fsr import limits
from fsr.errors import FSRError, InputError, LimitError
from fsr.formats import read_items, read_sheet
from fsr.formats.sheet import Sheet
from fsr.formats.tagged import is_tagged, mark_labels, with_labels, write_tagged
from fsr.formats.worksheet import read_worksheet
from fsr.formats.worksheet.stories import Story, Use, content_words, use_of
from fsr.formats.worksheet.wording import PROBABLY, asking
from fsr.formats.writing import write_questions
from fsr.paths import ASSETS
from fsr.types import Item


def read_typed(story: str, questions: str) -> Sheet:
    """A whole worksheet may be pasted into either box."""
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
    return replace(sheet, items=list(map(with_labels, sheet.items)))


def read_upload(path: Path, story: str, questions: str) -> tuple[str, str, list[str]]:
    """The two boxes' new texts, and notes on what could not be put in them. The file is deleted, whatever it held."""
    try:
        if path.stat().st_size > limits.MAX_UPLOAD_BYTES:
            raise LimitError(f"{path} is larger than the limit of {limits.MAX_UPLOAD_BYTES // 2**20} MB.")
        sheet = read_sheet(path, is_upload=True)
    except FSRError as error:
        raise InputError(str(error).replace(str(path), path.name)) from error
    finally:
        path.unlink(missing_ok=True)
        with suppress(OSError):
            path.parent.rmdir()
    if not sheet.items and not sheet.story.strip():
        raise InputError(f"{path.name} holds no story and no questions.")
    limits.check_question_count(len(sheet.items))
    limits.check_length(sheet.story, "The story", limits.MAX_STORY_CHARACTERS)
    if not sheet.items:
        return sheet.story, questions, [f"{path.name} holds no questions, so it is used as the story.", *sheet.notes]
    notes = [
        *sheet.notes,
        *(f"{item.question.text!r} cannot be answered. {item.problem}" for item in sheet.items if item.problem),
    ]
    if sheet.skipped:
        notes.append("Left out: " + " | ".join(shorten(line, 80) for line in dict.fromkeys(sheet.skipped)))
    story, questions = _fill_boxes(sheet.items, story)
    limits.check_length(questions, "The worksheet", limits.MAX_WORKSHEET_CHARACTERS)
    return story, questions, notes


def load_examples() -> dict[str, tuple[str, str]]:
    """The two boxes' texts, by name. Only the last keeps its keys, to try the check on."""
    items = read_items(ASSETS / "examples.jsonl")
    unkeyed = [item if item.story == items[-1].story else replace(item, key=None, answers=None) for item in items]
    groups = [list(own) for _, own in groupby(unkeyed, key=lambda item: item.story)]
    return {str(own[0].id).partition(",")[0]: (own[0].story, write_questions(own)) for own in groups}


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
