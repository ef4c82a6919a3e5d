"""Answers as files, by their endings."""

import csv
import io
import json
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from fsr.formats.formulas import with_formula_guard
from fsr.formats.writing import to_row as to_question_row
from fsr.layout import find_paragraphs
from fsr.types import Evidence, Item, Span
from fsr.worksheets.answer_sheet import AnsweredItem, score_answers

COLUMNS = ("number", "question", "letter", "answer", "confidence", "note", "evidence", "key", "correct", "flags")


def to_csv(answers: Sequence[AnsweredItem]) -> str:
    """The byte-order mark makes Excel read UTF-8, and an apostrophe keeps a cell from being a formula."""
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    for place, answered in enumerate(answers, start=1):
        writer.writerow({name: with_formula_guard(str(value)) for name, value in _cells(answered, place).items()})
    return f"\ufeff{text.getvalue()}"


def to_json(answers: Sequence[AnsweredItem]) -> str:
    rows = ",\n".join(json.dumps(to_row(each)) for each in answers)
    return f"[\n{rows}\n]\n"


def to_json_lines(answers: Sequence[AnsweredItem]) -> str:
    return "".join(f"{json.dumps(to_row(each))}\n" for each in answers)


def to_report(answers: Sequence[AnsweredItem], title: str = "") -> str:
    """With no `title`, it takes the first story's heading."""
    from fsr.worksheets.markup import render

    numbered = groupby(enumerate(answers, start=1), key=lambda pair: pair[1].item.story)
    stories = [(story, list(own)) for story, own in numbered]
    return render(
        "report",
        title=title or (find_heading(stories[0][0]) if stories else ""),
        stories=stories,
        agreement=state_agreement(answers),
        find_paragraphs=find_paragraphs,
        find_paragraph=find_paragraph,
    )


EXPORTS: dict[str, Callable[[Sequence[AnsweredItem]], str]] = {
    ".csv": to_csv,
    ".json": to_json,
    ".jsonl": to_json_lines,
    ".html": to_report,
}


def to_row(answered: AnsweredItem) -> dict[str, Any]:
    """The result, with its key in the form that a file of questions has, and the story that its offsets refer to."""
    key = to_question_row(answered.item).get("answer")
    return answered.to_dict() | ({} if key is None else {"key": key}) | {"story": answered.item.story}


def state_agreement(answers: Sequence[AnsweredItem]) -> str:
    """The one score that the page and the report give. It is empty where no question has a key."""
    scores = score_answers(answers)
    right, total = sum(score.right for score in scores), sum(score.total for score in scores)
    return f"Agrees with {right} of {total} key{'s' * (total != 1)}." if total else ""


def find_heading(story: str) -> str:
    """The first of the lines above the first paragraph, if there are any."""
    above = "".join(story[: first.span.start] for first in find_paragraphs(story)[:1])
    return next(iter(above.strip().splitlines()), "").strip()


def find_paragraph(item: Item, span: Span | Evidence | None) -> str | None:
    """The number of the paragraph in which `span` starts, unless the story has only one."""
    if span is None or len(paragraphs := find_paragraphs(item.story, item.labels)) < 2:
        return None
    return next((name for name, own in paragraphs if own.start <= span.start < own.end), None)


def _cells(answered: AnsweredItem, place: int) -> dict[str, object]:
    item, result, marked = answered.item, answered.result, answered.mark
    cells: dict[str, object] = {
        "number": item.number or (place if item.id is None else item.id),
        "question": item.question.text,
        "key": item.key_text,
        "correct": "" if marked is None else "yes" if marked.agrees else "no",
        "flags": " ".join(flag.message for flag in answered.flags or ()),
    }
    if result is None:
        return cells | {"note": answered.error}
    return cells | {
        "letter": ", ".join(map(item.letter, result.choices)),
        "answer": result.answer or "",
        "confidence": "" if result.status == "unsupported" else f"{result.confidence:.0%}",
        "note": result.remark,
        "evidence": " ".join(item.story[each.start : each.end] for each in result.evidence),
    }
