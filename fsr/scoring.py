"""Accuracy with its interval."""

from dataclasses import dataclass
from statistics import NormalDist


@dataclass(frozen=True)
class Accuracy:
    right: int
    total: int

    @property
    def percent(self) -> float:
        return 100 * self.right / self.total

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, in percent."""
        z = NormalDist().inv_cdf(0.975)
        centre = self.right + z**2 / 2
        spread = z * (self.right * (self.total - self.right) / self.total + z**2 / 4) ** 0.5
        scale = 100 / (self.total + z**2)
        return max(0, scale * (centre - spread)), scale * (centre + spread)

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.percent:.1f}% ({self.right:,} of {self.total:,}; 95% interval {low:.1f} to {high:.1f})"
