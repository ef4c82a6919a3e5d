"""The work that the page and the API ask for. Each job takes a reader and a `pause`, and yields its output."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from fsr.formats.sheet import Sheet
from fsr.reader import Reader
from fsr.types import Question
from fsr.ui.turns import Pause
from fsr.ui.view import describe_analysis, describe_card
from fsr.worksheets.answer_sheet import AnsweredItem, answer_items
from fsr.worksheets.exports import EXPORTS

# A story up to this long is annotated with its first answer. A longer one waits until all have theirs.
ANNOTATED_AT_ONCE = 4_000


def answer_sheet(reader: Reader, pause: Pause, sheet: Sheet, check: bool, read_all: bool) -> Iterator[dict[str, Any]]:
    """Answer a sheet, and yield the parts of the results panel's state that have changed."""
    stories = list(dict.fromkeys(item.story for item in sheet.items))
    about = lru_cache(maxsize=2)(lambda story: reader.about(story, read_all=read_all, pause=pause))
    answers: list[AnsweredItem] = []
    cards: list[str] = []
    analyses: list[str | None] = [None] * len(stories)
    total = len(sheet.items)

    def annotate(index: int) -> None:
        analyses[index] = describe_analysis(about(stories[index]).analyse_story())

    yield {"stories": stories, "status": f"Answering 1 of {total}…", "progress": 0}
    for answered in answer_items(about, sheet.items, check=check, without=reader.network.branches):
        item, result = answered.item, answered.result
        index, asked = stories.index(item.story), []
        if result is not None:
            asked = about(item.story).analyse_question(
                Question(result.question, [each.text for each in result.options])
            )
            if analyses[index] is None and len(item.story) <= ANNOTATED_AT_ONCE:
                annotate(index)
        answers.append(answered)
        cards.append(describe_card(answered, len(answers), index, asked))
        status = f"Answering {len(answers) + 1} of {total}…" if len(answers) < total else "Finding the story's frames…"
        yield {"cards": list(cards), "analyses": list(analyses), "status": status, "progress": len(answers) / total}
    yield {"downloads": {ending: EXPORTS[ending](answers) for ending in (".csv", ".json", ".html")}}
    for index in sorted({stories.index(each.item.story) for each in answers if each.result}):
        if analyses[index] is None:
            annotate(index)
    yield {"analyses": analyses, "status": _sum_up(answers, check), "progress": None}


def answer_question(
    reader: Reader, pause: Pause, story: str, question: Question, read_all: bool, unanswerable: float | None
) -> Iterator[dict[str, Any]]:
    yield reader.about(story, read_all=read_all, unanswerable=unanswerable, pause=pause).ask(question).to_dict()


def answer_questions(
    reader: Reader, pause: Pause, story: str, questions: list[Question], read_all: bool, unanswerable: float | None
) -> Iterator[list[dict[str, Any]]]:
    results = reader.about(story, read_all=read_all, unanswerable=unanswerable, pause=pause).ask_many(questions)
    yield [result.to_dict() for result in results]


def parse_text(reader: Reader, pause: Pause, text: str) -> Iterator[dict[str, Any]]:
    yield reader.parse(text, pause=pause).to_dict()


def _sum_up(answers: list[AnsweredItem], check: bool) -> str:
    answered, flagged = sum(each.result is not None for each in answers), sum(bool(each.flags) for each in answers)
    parts = [f"Answered {answered} of {len(answers)}."]
    if marks := [marked for each in answers if each.result and (marked := each.mark)]:
        parts.append(f"Agrees with {sum(each.is_right for each in marks)} of {len(marks)} keys.")
    if check:
        parts.append(f"{flagged} to look at again." if flagged else "The check found nothing.")
    return " ".join(parts)
