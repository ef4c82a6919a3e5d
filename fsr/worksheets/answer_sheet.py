"""Answer the questions of a file or a worksheet. One that is refused doesn't stop the others."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, Any

from fsr.errors import InputError
from fsr.types import Item, Question, Result
from fsr.worksheets.checks import NO_STORY, Flag, find_flags, without_choice
from fsr.worksheets.marking import Mark, Score, mark, score_by_task

if TYPE_CHECKING:
    from fsr.answering.session import StorySession
    from fsr.model.networks import Branch


@dataclass(frozen=True)
class AnsweredItem:
    """An item with its `result`, or the `error` that refused it. `flags` is None where it was not checked."""

    item: Item
    result: Result | None = None
    error: str | None = None
    flags: tuple[Flag, ...] | None = None
    without: dict[Branch, Result] = field(default_factory=dict)

    @property
    def mark(self) -> Mark | None:
        return mark(self.item, self.result)

    def to_dict(self) -> dict[str, Any]:
        item, marked = self.item, self.mark
        row = {name: value for name, value in (("id", item.id), ("number", item.number)) if value is not None}
        if self.result is None:
            row |= {"question": item.question.text, "answer": None, "error": self.error}  # type: ignore[dict-item]
        return (
            row
            | ({} if self.result is None else self.result.to_dict())
            | ({} if marked is None else {"correct": marked.is_exact})
            | ({} if marked is None or item.question.options else {"f1": marked.f1})
            | ({} if self.flags is None else {"flags": [asdict(flag) for flag in self.flags]})
        )


def answer_items(
    about: Callable[[str], StorySession], items: Iterable[Item], *, check: bool = False, without: Sequence[Branch] = ()
) -> Iterator[AnsweredItem]:
    """Yield each item with its answer or its refusal, in order. `about` opens a story, as `Reader.about` does."""
    recent = lru_cache(maxsize=2)(about)
    for _, group in groupby(items, key=lambda item: item.story):
        own = list(group)
        for place, item in enumerate(own, start=1):
            following = (own[later].question for later in range(place, len(own)))
            try:
                yield _answer(recent, item, following, check, without)
            except InputError as error:
                yield AnsweredItem(item, error=str(error))


def score_answers(answers: Iterable[AnsweredItem]) -> list[Score]:
    return score_by_task([(each.item, marked) for each in answers if (marked := each.mark)])


def _answer(
    about: Callable[[str], StorySession],
    item: Item,
    following: Iterable[Question],
    check: bool,
    without: Sequence[Branch],
) -> AnsweredItem:
    if item.problem:
        raise InputError(item.problem)
    result, *others = about(item.story).inquire(item.question, without=without, following=following)
    flags = None
    if check:
        blind = about(NO_STORY).inquire(item.question, guess=True)[0] if result.options else None
        again = without_choice(result)
        second = about(item.story).ask(again) if again else None
        flags = find_flags(item, result, blind, second)
    return AnsweredItem(item, result, flags=flags, without=dict(zip(without, others, strict=True)))
