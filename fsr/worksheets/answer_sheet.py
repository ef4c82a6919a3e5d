"""Answer the questions of a file or a worksheet. One that is refused doesn't stop the others."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, Any

from fsr.errors import InputError
from fsr.types import Item, Question, Result, StoryLabel
from fsr.worksheets.checks import NO_STORY, Flag, check_question
from fsr.worksheets.marking import Mark, Score, mark, score_by_task

if TYPE_CHECKING:
    from fsr.answering.session import StorySession
    from fsr.model.networks import Branch

Opener = Callable[[str, Sequence[StoryLabel]], "StorySession"]


@dataclass(frozen=True)
class AnsweredItem:
    """An item with its `result`, or the `error` that refused it. `flags` is None where it was not checked."""

    item: Item
    result: Result | None = None
    error: str | None = None
    flags: tuple[Flag, ...] | None = None
    without: dict[Branch, Result] = field(default_factory=dict)
    judged: Mark | None = None  # its mark, where the model has compared the answer with the key

    @cached_property
    def mark(self) -> Mark | None:
        return self.judged or mark(self.item, self.result)

    def to_dict(self) -> dict[str, Any]:
        item, marked = self.item, self.mark
        row = {name: value for name, value in (("id", item.id), ("number", item.number)) if value is not None}
        if self.result is None:
            row |= {"question": item.question.text, "answer": None, "error": self.error}  # type: ignore[dict-item]
        return (
            row
            | ({} if self.result is None else self.result.to_dict())
            | ({} if marked is None else {"correct": marked.agrees})
            | ({} if marked is None or item.question.options else {"f1": marked.f1})
            | ({} if self.flags is None else {"flags": [asdict(flag) for flag in self.flags]})
        )


def answer_items(
    about: Opener, items: Iterable[Item], *, check: bool = False, without: Sequence[Branch] = ()
) -> Iterator[AnsweredItem]:
    """Yield each item with its answer or its refusal, in order. `about` opens a story, as `Reader.about` does."""
    recent = lru_cache(maxsize=2)(about)
    for _, group in groupby(items, key=lambda item: item.story):
        own, earlier = list(group), None
        for place, item in enumerate(own, start=1):
            following = (own[later].question for later in range(place, len(own)))
            try:
                answered = _answer(recent, item, earlier, following, check, without)
            except InputError as error:
                answered = AnsweredItem(item, error=str(error))
            earlier = answered.result
            yield answered


def score_answers(answers: Iterable[AnsweredItem]) -> list[Score]:
    return score_by_task([(each.item, marked) for each in answers if (marked := each.mark)])


def _answer(
    about: Opener,
    item: Item,
    earlier: Result | None,
    following: Iterable[Question],
    check: bool,
    without: Sequence[Branch],
) -> AnsweredItem:
    """A data set's answers are marked by their words alone, since its figure is the F1."""
    if item.problem:
        raise InputError(item.problem)
    session = about(item.story, item.labels)
    result, *others = session.inquire(item.question, without=without, earlier=earlier, following=following)
    marked = None if item.source else mark(item, result, session.agrees)
    answered = AnsweredItem(item, result, without=dict(zip(without, others, strict=False)), judged=marked)
    if not check:
        return answered
    return replace(answered, flags=check_question(item, result, answered.mark, session, about(NO_STORY, ())))
