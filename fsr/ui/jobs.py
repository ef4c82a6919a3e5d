"""The work that the page and the API ask for. Each job takes a reader and a `pause`, and yields its output."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from fsr.answering.session import StorySession
from fsr.errors import InputError
from fsr.formats.sheet import Sheet
from fsr.language.joining import join_analyses
from fsr.reader import Reader
from fsr.types import Evidence, Question, Span
from fsr.ui.reasons import find_reason
from fsr.ui.turns import Pause
from fsr.ui.view import describe_card, describe_downloads, describe_part, list_stories
from fsr.worksheets.answer_sheet import AnsweredItem, answer_items
from fsr.worksheets.exports import state_agreement


def answer_sheet(
    reader: Reader, pause: Pause, sheet: Sheet, title: str, check: bool, read_all: bool
) -> Iterator[dict[str, Any]]:
    """Yield each card with the parse of its evidence, then the downloads, and then the rest of each story's parse."""
    labels = {story: item.labels for story, item in list_stories(sheet).items()}
    stories, total = list(labels), len(sheet.items)
    about = lru_cache(2)(lambda story: reader.about(story, labels.get(story, ()), read_all=read_all, pause=pause))
    answers: list[AnsweredItem] = []
    sent: set[tuple[int, Span]] = set()

    def parts(story: str, chunks: Iterable[Span]) -> Iterator[str]:
        index = stories.index(story)
        for chunk in chunks:
            if (index, chunk) not in sent:
                sent.add((index, chunk))
                yield describe_part(index, chunk, about(story).analyse_story(chunk))

    yield {"status": f"Answering 1 of {total}…"}
    in_turn = answer_items(lambda story, _: about(story), sheet.items, check=check, without=reader.network.branches)
    for place, answered in enumerate(in_turn):
        answers.append(answered)
        story, asked, chunks, reason = answered.item.story, [], [], None
        if result := answered.result:
            session = about(story)
            asked = session.analyse_question(Question(result.question, [each.text for each in result.options]))
            chunks = _chunks_with(session, [*result.evidence, *result.support])
            reason = find_reason(result, join_analyses((0, session.analyse_story(chunk)) for chunk in chunks))
        yield {
            "card": describe_card(answered, place, stories.index(story), asked, reason),
            "parts": list(parts(story, chunks)),
            "status": f"Answering {min(place + 2, total)} of {total}…",
        }
    yield {"summary": _sum_up(answers, check), "downloads": describe_downloads(answers, stories, title)}
    for story in dict.fromkeys(each.item.story for each in answers if each.result):
        for part in parts(story, about(story).chunks):
            yield {"parts": [part]}


def parse_part(reader: Reader, pause: Pause, story: str, start: int, end: int) -> Iterator[dict[str, Any]]:
    """Yield the parse of each chunk that shares a character with the span."""
    if not (isinstance(start, int) and isinstance(end, int)):
        raise InputError("A part's start and end must be whole numbers.")
    session = reader.about(story, pause=pause)
    for chunk in _chunks_with(session, [Span(start, end)]):
        yield {"parts": [describe_part(0, chunk, session.analyse_story(chunk))], "status": "Finding frames and trees…"}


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


def _chunks_with(session: StorySession, spans: list[Span | Evidence]) -> list[Span]:
    return [each for each in session.chunks if any(span.start < each.end and each.start < span.end for span in spans)]


def _sum_up(answers: list[AnsweredItem], check: bool) -> str:
    answered = sum(each.result is not None and each.result.status != "unsupported" for each in answers)
    parts = [f"Answered {answered} of {len(answers)}.", state_agreement(answers)]
    if check:
        flagged = sum(bool(each.flags) for each in answers)
        parts.append(f"{flagged} to look at again." if flagged else "The check found nothing.")
    return " ".join(filter(None, parts))
