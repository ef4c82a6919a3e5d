"""Accuracy with its 95% interval."""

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
