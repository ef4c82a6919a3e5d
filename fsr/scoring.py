"""Accuracy with its interval, and SQuAD's measures of an open answer."""

import re
import string
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)


def wilson_interval(right: float, total: int) -> tuple[float, float]:
    """At 95%, in percent. For a sum of partial scores, such as F1s, it errs on the wide side."""
    centre = right + Z_95**2 / 2
    spread = Z_95 * (right * (total - right) / total + Z_95**2 / 4) ** 0.5
    scale = 100 / (total + Z_95**2)
    return max(0, scale * (centre - spread)), scale * (centre + spread)


@dataclass(frozen=True)
class Accuracy:
    right: int
    total: int

    @property
    def percent(self) -> float:
        return 100 * self.right / self.total

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.right, self.total)

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.percent:.1f}% ({self.right:,} of {self.total:,}; 95% interval {low:.1f} to {high:.1f})"


_PUNCTUATION = str.maketrans("", "", string.punctuation)


def answer_words(text: str) -> list[str]:
    """What SQuAD compares: lower case, without ASCII punctuation or articles."""
    return re.sub(r"\b(a|an|the)\b", " ", text.lower().translate(_PUNCTUATION)).split()


def word_f1(given: Sequence[str], expected: Sequence[str]) -> float:
    if not given or not expected:
        return float(len(given) == len(expected))
    return 2 * (Counter(given) & Counter(expected)).total() / (len(given) + len(expected))


def match_answer(answer: str | None, accepted: Sequence[str]) -> tuple[bool, float]:
    """Exact match and F1, against the closest accepted answer. With none accepted, only no answer is right."""
    given = answer_words(answer or "")
    keys = [words for text in accepted if (words := answer_words(text))] or [[]]
    return given in keys, max(word_f1(given, key) for key in keys)
