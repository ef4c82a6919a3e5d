"""What the browser is sent: each card's markup, and the data that marking and selecting words needs.

The data is JSON text, which Gradio passes on without searching it for files.
"""

import json
from collections.abc import Sequence

from fsr.formats.sheet import Sheet
from fsr.layout import find_paragraphs
from fsr.types import Analysis, Item, Question, Span
from fsr.ui.markup import render
from fsr.ui.reasons import Reason
from fsr.worksheets.answer_sheet import AnsweredItem
from fsr.worksheets.exports import find_paragraph, to_csv, to_report, to_row


def list_stories(sheet: Sheet) -> dict[str, Item]:
    """Each story with an item that has its labels. Cards and parts refer to a story by its place here."""
    return {item.story: item for item in sheet.items or [Item(sheet.story, Question(""))]}


def describe_sheet(sheet: Sheet, title: str) -> str:
    stories = [
        {
            "text": story,
            "paragraphs": [{"name": name, **vars(span)} for name, span in find_paragraphs(story, item.labels)],
        }
        for story, item in list_stories(sheet).items()
    ]
    return json.dumps({"title": title, "total": len(sheet.items), "stories": stories, "notes": sheet.notes})


def describe_card(
    answered: AnsweredItem, place: int, story: int, asked: Sequence[Analysis], reason: Reason | None
) -> str:
    """`asked` are the analyses of the question and its options, and `place` counts from 0."""
    item, result, marked = answered.item, answered.result, answered.mark
    cited = reason.words if reason else result.evidence[0] if result and result.evidence else None
    number = item.number or place + 1
    card = {
        "place": place,
        "number": number,
        "agrees": marked and marked.agrees,
        "html": render("card", answered=answered, number=number, reason=reason, paragraph=find_paragraph(item, cited)),
        "story": story,
        "asked": list(map(_compact, asked)),
        "reason": reason,
    }
    spans = {name: getattr(result, name, ()) for name in ("evidence", "support", "read")}
    return json.dumps(card | spans | {"scope": result and result.scope}, default=vars)


def describe_part(story: int, chunk: Span, analysis: Analysis) -> str:
    return json.dumps({"story": story, **vars(chunk), **_compact(analysis)}, default=vars)


def describe_downloads(answers: Sequence[AnsweredItem], stories: Sequence[str], title: str) -> dict[str, str]:
    """The JSON has a story's place for its text, which would otherwise be sent once for each question."""
    rows = [to_row(each) | {"story": stories.index(each.item.story)} for each in answers]
    return {".csv": to_csv(answers), ".json": json.dumps(rows), ".html": to_report(answers, title)}


def _compact(analysis: Analysis) -> dict[str, object]:
    return {
        "words": [(word.start, word.end, word.head, word.relation) for word in analysis.words],
        "frames": analysis.frames,
    }
