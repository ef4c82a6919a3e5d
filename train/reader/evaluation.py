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
from fsr.types import Evidence, Item, Result, Span
from fsr.worksheets.accuracy import Accuracy
from fsr.worksheets.answer_sheet import answer_items
from fsr.worksheets.marking import Mark, Score, mark, score_by_task
from train.data.answers import find_key, locate_answer
from train.progress import Progress


@dataclass(frozen=True)
class MarkedAnswer:
    """An answer with its mark. The last two fields are None where the story doesn't quote the key."""

    item: Item
    answer: str | None
    status: str
    unsure: bool
    mark: Mark | None
    evidence_holds_key: bool | None = None  # in its first sentence
    support_holds_key: bool | None = None  # of an option that was rightly chosen

    @classmethod
    def of(cls, item: Item, result: Result | None) -> "MarkedAnswer":
        if result is None:
            return cls(item, None, "refused", True, mark(item, None))
        places = find_key(item)
        in_evidence = _holds_any(result.evidence[:1], places) if places and not item.question.options else None
        is_chosen = item.key is not None and item.key == result.choice
        in_support = _holds_any(result.support, places) if places and is_chosen else None
        return cls(item, result.answer, result.status, result.unsure, mark(item, result), in_evidence, in_support)


def _holds_any(marked: Sequence[Span | Evidence], places: Sequence[Span]) -> bool:
    """Whether over half of some place is marked."""
    return any(
        2 * sum(max(0, min(each.end, place.end) - max(each.start, place.start)) for each in marked)
        > place.end - place.start
        for place in places
    )


def answer_all(
    reader: Reader, items: Sequence[Item], name: str, accelerator: Accelerator, progress: Progress
) -> list[MarkedAnswer]:
    """Through the same code that users call. A stopped run keeps the stories that it has finished."""
    stories = [list(own) for _, own in groupby(enumerate(items), key=lambda pair: pair[1].story)]
    found: list[tuple[int, dict[str, Any]]] = []
    mine = stories[accelerator.process_index :: accelerator.num_processes]
    for numbered in tqdm(mine, name, unit="story", disable=not accelerator.is_main_process):
        stage = f"{name} {numbered[0][0]}"
        if (saved := progress.load(stage)) is None:
            answers = answer_items(reader.about, [item for _, item in numbered])
            saved = {"rows": [_as_row(MarkedAnswer.of(each.item, each.result)) for each in answers]}
            progress.save(stage, saved)
        found += zip([index for index, _ in numbered], saved["rows"], strict=True)
    return [
        MarkedAnswer(items[index], **row | {"mark": row["mark"] and Mark(**row["mark"])})
        for index, row in sorted(gather_object(found), key=lambda pair: pair[0])
    ]


def _as_row(answer: MarkedAnswer) -> dict[str, object]:
    return {name: value for name, value in vars(answer).items() if name != "item"} | {
        "mark": answer.mark and asdict(answer.mark)
    }


def score_by_kind(name: str, answers: Sequence[MarkedAnswer]) -> dict[str, Score]:
    """The whole set under `name`, and then each kind of question."""
    groups = defaultdict(list)
    for answer in answers:
        if answer.mark is not None:
            for label in [name, *(f"{name}, {kind}" for kind in _kinds(answer.item))]:
                groups[label].append((answer.item, answer.mark))
    return {
        f"{label}, open questions" if index else label: score
        for label, marked in sorted(groups.items())
        for index, score in enumerate(score_by_task(marked))
    }


def count_withheld(name: str, answers: Sequence[MarkedAnswer]) -> dict[str, Accuracy]:
    """How often the reader says that it is not sure, or gives no span, for each kind of question."""
    groups = defaultdict(list)
    for answer in answers:
        if answer.item.question.options:
            label = "unrelated story" if answer.item.key is None else "with options"
            groups[f"{name}, {label}: not sure"].append(answer.unsure)
        else:
            for kind in _kinds(answer.item):
                for status in ("implied", "not stated"):
                    groups[f"{name}, {kind}: {status}"].append(answer.status == status)
    return {label: Accuracy(sum(flags), len(flags)) for label, flags in sorted(groups.items())}


def count_explained(name: str, answers: Sequence[MarkedAnswer]) -> dict[str, Accuracy]:
    """How often the evidence and the support are where the story quotes the key."""
    found = {
        f"{name}: the evidence holds the key": [each.evidence_holds_key for each in answers],
        f"{name}: the support holds the key": [each.support_holds_key for each in answers],
    }
    known = {label: [flag for flag in flags if flag is not None] for label, flags in found.items()}
    return {label: Accuracy(sum(flags), len(flags)) for label, flags in known.items() if flags}


def _kinds(item: Item) -> list[str]:
    if item.kind in ("one", "multiple"):
        return [f"{item.kind} sentence{'s' * (item.kind == 'multiple')}", *["NOT"] * is_negative(item.question.text)]
    if item.kind in ("explicit", "implicit"):
        return ["verbatim" if locate_answer(item)[1] == 1 else f"{item.kind} but not verbatim"]
    if item.kind is None and not item.question.options:
        return ["answerable" if item.answers else "unanswerable"]
    return [item.kind] if item.kind else []
