"""Mark answers against their keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from fsr.language.answer_match import match_answer
from fsr.types import Item, Result
from fsr.worksheets.accuracy import Accuracy

# An open answer with at least this F1 counts as right, and its confidence is the probability of that.
RIGHT_ENOUGH = 0.5
CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Mark:
    is_exact: bool
    f1: float
    confidence: float

    @property
    def agrees(self) -> bool:
        """Whether the answer means what the key does. The page, the command and the exports all mark by this."""
        return self.is_right

    @property
    def is_right(self) -> bool:
        return self.f1 >= RIGHT_ENOUGH


def mark(item: Item, result: Result | None) -> Mark | None:
    """None where the item has no key. A question that was refused has no result, and is wrong."""
    if (item.key if item.question.options else item.answers) is None:
        return None
    if result is None:
        return Mark(False, 0.0, 0.0)
    if item.key is not None and item.question.options:
        is_key = result.answer == item.question.options[item.key]
        return Mark(is_key, float(is_key), result.confidence)
    return Mark(*match_answer(result.answer, item.answers or ()), result.confidence)


@dataclass(frozen=True)
class Score:
    """`right` counts the chosen keys, or the exact matches. `f1` is the mean, and only open questions have it."""

    right: int
    total: int
    f1: float | None = None
    calibration_error: float | None = None

    @classmethod
    def of(cls, marks: Sequence[Mark], *, is_open: bool) -> "Score":
        """The calibration error is the expected one, over ten bins of confidence of equal width."""
        gaps = [0.0] * CALIBRATION_BINS
        for each in marks:
            gaps[min(int(each.confidence * CALIBRATION_BINS), CALIBRATION_BINS - 1)] += each.confidence - each.is_right
        f1 = 100 * fmean(each.f1 for each in marks) if is_open else None
        return cls(sum(each.is_exact for each in marks), len(marks), f1, sum(map(abs, gaps)) / len(marks))

    @property
    def accuracy(self) -> Accuracy:
        return Accuracy(self.right, self.total)

    def __str__(self) -> str:
        return str(self.accuracy) if self.f1 is None else f"F1 {self.f1:.1f}; exact match {self.accuracy}"


def score_by_task(marked: Sequence[tuple[Item, Mark]]) -> list[Score]:
    """One score for the questions with options, and one for the open ones, as far as there are any."""
    tasks = {
        is_open: [each for item, each in marked if is_open != bool(item.question.options)] for is_open in (False, True)
    }
    return [Score.of(marks, is_open=is_open) for is_open, marks in tasks.items() if marks]
