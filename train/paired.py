"""Compare two systems that answered the same questions, by each question's change in score."""

from collections.abc import Sequence
from statistics import fmean

from scipy import stats


def sign_test(changes: Sequence[float]) -> float:
    """Exact and two-sided. On right-or-wrong answers it is McNemar's test."""
    better, differing = sum(change > 0 for change in changes), sum(change != 0 for change in changes)
    return float(stats.binomtest(better, differing).pvalue) if differing else 1.0


def describe_change(changes: Sequence[float]) -> str:
    """The mean in points, with its 95% interval.

    The spread counts one more win and one more loss (Bonett and Price, 2012), so it is never zero.
    """
    mean = 100 * fmean(changes)
    low, high = stats.norm.interval(0.95, mean, 100 * stats.sem([*changes, 1, -1], ddof=0))
    return f"{mean:+.1f} ({max(low, -100):+.1f} to {min(high, 100):+.1f})"
