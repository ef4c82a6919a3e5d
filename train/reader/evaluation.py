"""Scores for a set of answered questions, whole and by kind."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any

from accelerate import Accelerator
from accelerate.utils import gather_object
from tqdm import tqdm

from fsr.language.questions import is_negative
from fsr.reader import Reader
from fsr.types import Item, Result
from fsr.worksheets.accuracy import Accuracy
from fsr.worksheets.answer_sheet import answer_items
from fsr.worksheets.marking import Mark, Score, mark, score_by_task
from train.data.answers import locate_answer
from train.progress import Progress


@dataclass(frozen=True)
class Outcome:
    """What became of one question."""

    item: Item
    answer: str | None
    status: str
    unsure: bool
    mark: Mark | None

    @classmethod
    def of(cls, item: Item, result: Result | None) -> "Outcome":
        if result is None:
            return cls(item, None, "refused", True, mark(item, None))
        return cls(item, result.answer, result.status, result.unsure, mark(item, result))


def answer_all(
    reader: Reader, items: Sequence[Item], name: str, accelerator: Accelerator, progress: Progress
) -> list[Outcome]:
    """Through the same code that users call. A stopped run keeps the stories that it has finished."""
    stories = [list(own) for _, own in groupby(enumerate(items), key=lambda pair: pair[1].story)]
    found: list[tuple[int, dict[str, Any]]] = []
    mine = stories[accelerator.process_index :: accelerator.num_processes]
    for numbered in tqdm(mine, name, unit="story", disable=not accelerator.is_main_process):
        stage = f"{name} {numbered[0][0]}"
        if (saved := progress.load(stage)) is None:
            answers = answer_items(reader.about, [item for _, item in numbered])
            saved = {"rows": [_as_row(Outcome.of(each.item, each.result)) for each in answers]}
            progress.save(stage, saved)
        found += zip([index for index, _ in numbered], saved["rows"], strict=True)
    return [
        Outcome(items[index], **row | {"mark": row["mark"] and Mark(**row["mark"])})
        for index, row in sorted(gather_object(found), key=lambda pair: pair[0])
    ]


def _as_row(outcome: Outcome) -> dict[str, object]:
    marked = outcome.mark and asdict(outcome.mark)
    return {"answer": outcome.answer, "status": outcome.status, "unsure": outcome.unsure, "mark": marked}


def score_outcomes(name: str, outcomes: Sequence[Outcome]) -> dict[str, Score]:
    """The whole set under `name`, and then each kind of question."""
    groups = defaultdict(list)
    for outcome in outcomes:
        if outcome.mark is not None:
            for label in [name, *(f"{name}, {kind}" for kind in _kinds(outcome.item))]:
                groups[label].append((outcome.item, outcome.mark))
    return {
        f"{label}, open questions" if index else label: score
        for label, marked in sorted(groups.items())
        for index, score in enumerate(score_by_task(marked))
    }


def count_withheld(name: str, outcomes: Sequence[Outcome]) -> dict[str, Accuracy]:
    """How often the reader says that it is not sure, or gives no span, for each kind of question."""
    groups = defaultdict(list)
    for outcome in outcomes:
        if outcome.item.question.options:
            label = "unrelated story" if outcome.item.key is None else "with options"
            groups[f"{name}, {label}: not sure"].append(outcome.unsure)
        else:
            for kind in _kinds(outcome.item):
                for status in ("implied", "not stated"):
                    groups[f"{name}, {kind}: {status}"].append(outcome.status == status)
    return {label: Accuracy(sum(flags), len(flags)) for label, flags in sorted(groups.items())}


def _kinds(item: Item) -> list[str]:
    if item.kind in ("one", "multiple"):
        return [f"{item.kind} sentence{'s' * (item.kind == 'multiple')}", *["NOT"] * is_negative(item.question.text)]
    if item.kind in ("explicit", "implicit"):
        return ["verbatim" if locate_answer(item)[1] == 1 else f"{item.kind} but not verbatim"]
    if item.kind is None and not item.question.options:
        return ["answerable" if item.answers else "unanswerable"]
    return [item.kind] if item.kind else []
