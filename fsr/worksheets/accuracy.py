"""Accuracy with its 95% interval."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Accuracy:
    right: int
    total: int

    @property
    def percent(self) -> float:
        return 100 * self.right / self.total

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, in percent."""
        from scipy.stats import binomtest  # slow to import, and most commands score nothing

        low, high = binomtest(self.right, self.total).proportion_ci(method="wilson")
        return 100 * float(low), 100 * float(high)

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.percent:.1f}% ({self.right:,} of {self.total:,}; 95% interval {low:.1f} to {high:.1f})"
