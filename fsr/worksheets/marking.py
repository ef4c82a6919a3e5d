"""Mark answers against their keys."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from fsr.language.agreement import agrees_with
from fsr.language.answer_match import match_answer
from fsr.types import Item, Result
from fsr.worksheets.accuracy import Accuracy

# An open answer with at least this F1 counts as right, and its confidence is the probability of that.
RIGHT_ENOUGH = 0.5
CALIBRATION_BINS = 10

Agreement = Callable[[str, str, str], bool]  # of a question, an answer and a key


@dataclass(frozen=True)
class Mark:
    """`agrees` is whether the answer means what the key does, by which the page, the command and the exports all mark.

    The exact match and F1 are SQuAD's, for data sets.
    """

    is_exact: bool
    f1: float
    confidence: float
    agrees: bool

    @property
    def is_right(self) -> bool:
        return self.f1 >= RIGHT_ENOUGH


def mark(item: Item, result: Result | None, agrees: Agreement | None = None) -> Mark | None:
    """None where the item has no key, or is for a person to answer. A question that was refused is wrong.

    `agrees` compares an open answer with a key. Without it, only their words are compared.
    """
    keys = item.keys or (() if item.key is None else (item.key,))
    if not (keys or item.answers is not None) or (result and result.status == "unsupported" and not result.choices):
        return None
    if result is None:
        return Mark(False, 0.0, 0.0, False)
    if keys and item.question.options:
        chosen, keyed = ([item.question.options[each] for each in own] for own in (result.choices, keys))
        is_key = chosen == keyed if result.kind == "ordering" else set(chosen) == set(keyed)
        return Mark(is_key, float(is_key), result.confidence, is_key)
    accepted, answer = item.answers or (), result.answer
    is_exact, f1 = match_answer(answer, accepted)
    compare = agrees or _by_words
    is_meant = is_exact or (answer is not None and any(compare(result.question, answer, key) for key in accepted))
    return Mark(is_exact, f1, result.confidence, is_meant)


def _by_words(question: str, answer: str, key: str) -> bool:
    return agrees_with(answer, key, question)


@dataclass(frozen=True)
class Score:
    """`right` counts the answers that agree with their keys. Only open questions have `exact` and `f1`."""

    right: int
    total: int
    f1: float | None = None
    calibration_error: float | None = None
    exact: int | None = None

    @classmethod
    def of(cls, marks: Sequence[Mark], *, is_open: bool) -> "Score":
        """The calibration error is the expected one, over ten bins of confidence of equal width."""
        gaps = [0.0] * CALIBRATION_BINS
        for each in marks:
            gaps[min(int(each.confidence * CALIBRATION_BINS), CALIBRATION_BINS - 1)] += each.confidence - each.is_right
        score = cls(sum(each.agrees for each in marks), len(marks), None, sum(map(abs, gaps)) / len(marks))
        if not is_open:
            return score
        return replace(score, f1=100 * fmean(each.f1 for each in marks), exact=sum(each.is_exact for each in marks))

    @property
    def accuracy(self) -> Accuracy:
        return Accuracy(self.right, self.total)

    @property
    def exact_match(self) -> Accuracy:
        return Accuracy(self.exact or 0, self.total)

    def __str__(self) -> str:
        if self.f1 is None:
            return str(self.accuracy)
        return f"{self.accuracy}; F1 {self.f1:.1f}; exact match {self.exact_match.percent:.1f}"


def score_by_task(marked: Sequence[tuple[Item, Mark]]) -> list[Score]:
    """One score for the questions with options, and one for the open ones, as far as there are any."""
    tasks = {
        is_open: [each for item, each in marked if is_open != bool(item.question.options)] for is_open in (False, True)
    }
    return [Score.of(marks, is_open=is_open) for is_open, marks in tasks.items() if marks]
