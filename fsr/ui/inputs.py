"""From what a visitor typed or uploaded to a sheet of questions."""

from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from fsr import limits
from fsr.errors import FSRError, InputError, LimitError
from fsr.formats import read_items, read_sheet
from fsr.formats.sheet import Sheet
from fsr.formats.worksheet import read_worksheet
from fsr.formats.worksheet.stories import SHORTEST_PROSE
from fsr.formats.worksheet.writing import write_questions, write_stories
from fsr.paths import ASSETS


def read_typed(story: str, questions: str) -> Sheet:
    """A whole worksheet may be pasted into either box."""
    limits.check_length(story, "The story", limits.MAX_STORY_CHARACTERS)
    limits.check_length(questions, "The worksheet", limits.MAX_WORKSHEET_CHARACTERS)
    sheet = read_worksheet(questions if questions.strip() else story)
    if story.strip() and questions.strip():
        if sheet.items and len(sheet.story) >= SHORTEST_PROSE:
            note = "The text above the questions is used as the story, in place of the one in the Story box."
            sheet = replace(sheet, notes=[note, *sheet.notes])
        else:
            sheet = read_worksheet(questions, story=story)
    limits.check_question_count(len(sheet.items))
    return sheet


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
    if sheet.questions is not None or not sheet.items:
        return sheet.story or story, sheet.questions or questions, []
    notes = [
        *sheet.notes,
        *(f"Left out {item.question.text!r}. {item.problem}" for item in sheet.items if item.problem),
    ]
    if not (items := [item for item in sheet.items if not item.problem]):
        raise InputError(f"No question of {path.name} could be read. {sheet.items[0].problem}")
    if len({item.story for item in items}) > 1:
        story, questions = "", write_stories(items)
    else:
        story, questions = items[0].story or story, write_questions(items)
    limits.check_length(questions, "The worksheet", limits.MAX_WORKSHEET_CHARACTERS)
    return story, questions, notes


def load_examples() -> dict[str, tuple[str, str]]:
    """The two boxes' texts, by name. Only the last keeps its keys, to try the check on."""
    items = read_items(ASSETS / "examples.jsonl")
    unkeyed = [item if item.story == items[-1].story else replace(item, key=None, answers=None) for item in items]
    groups = [list(own) for _, own in groupby(unkeyed, key=lambda item: item.story)]
    return {str(own[0].id).partition(",")[0]: (own[0].story, write_questions(own)) for own in groups}
