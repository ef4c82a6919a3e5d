"""Answers as files, by their endings."""

import csv
import io
import json
from collections.abc import Callable, Sequence
from itertools import groupby

from fsr.formats.formulas import with_formula_guard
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
    rows = ",\n".join(json.dumps(each.to_dict()) for each in answers)
    return f"[\n{rows}\n]\n"


def to_json_lines(answers: Sequence[AnsweredItem]) -> str:
    return "".join(f"{json.dumps(each.to_dict())}\n" for each in answers)


def to_report(answers: Sequence[AnsweredItem]) -> str:
    from fsr.worksheets.markup import render

    numbered = groupby(enumerate(answers, start=1), key=lambda pair: pair[1].item.story)
    return render("report", stories=[(story, list(own)) for story, own in numbered], scores=score_answers(answers))


EXPORTS: dict[str, Callable[[Sequence[AnsweredItem]], str]] = {
    ".csv": to_csv,
    ".json": to_json,
    ".jsonl": to_json_lines,
    ".html": to_report,
}


def _cells(answered: AnsweredItem, place: int) -> dict[str, object]:
    item, result, marked = answered.item, answered.result, answered.mark
    cells: dict[str, object] = {
        "number": item.number or (place if item.id is None else item.id),
        "question": item.question.text,
        "key": item.key_text,
        "correct": "" if marked is None else "yes" if marked.is_exact else "no",
        "flags": " ".join(flag.message for flag in answered.flags or ()),
    }
    if result is None:
        return cells | {"note": answered.error}
    return cells | {
        "letter": "" if result.choice is None else item.letter(result.choice),
        "answer": result.answer or "",
        "confidence": f"{result.confidence:.0%}",
        "note": result.remark,
        "evidence": " ".join(item.story[each.start : each.end] for each in result.evidence),
    }
