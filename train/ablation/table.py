"""A study's table, and SSAG-Net's plot of accuracy by question length (its Figure 5)."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import NormalDist, fmean, pstdev
from typing import NamedTuple

LENGTH_BANDS = ((1, 5), (6, 7), (8, 9), (10, 12), (13, math.inf))
_Z = NormalDist().inv_cdf(0.975)


class Scored(NamedTuple):
    words: int  # in the question
    score: float  # 0 or 1 for a question with options, and F1 for an open one


def write_table(rows: Mapping[str, Sequence[Scored]]) -> str:
    """Every row answered the same questions, so each is compared with the first one question by question."""
    baseline = next(iter(rows.values()))
    lines = [
        f"| {len(baseline):,} held-out questions | Score (95% interval) | Against the first row | p |",
        "|---" * 4 + "|",
    ]
    for name, scored in rows.items():
        changes = [own.score - other.score for own, other in zip(scored, baseline, strict=True)]
        comparison = (
            " | " if scored is baseline else f"{_with_interval(changes, is_change=True)} | {sign_test(changes):.2f}"
        )
        lines.append(f"| {name} | {_with_interval([each.score for each in scored])} | {comparison} |")
    return "\n".join(lines) + "\n"


def sign_test(changes: Sequence[float]) -> float:
    """Exact and two-sided. On right-or-wrong answers it is McNemar's test."""
    better, worse = sum(change > 0 for change in changes), sum(change < 0 for change in changes)
    tail = sum(math.comb(better + worse, count) for count in range(min(better, worse) + 1))
    return min(1.0, 2 * tail / 2 ** (better + worse))


def plot_by_length(rows: Mapping[str, Sequence[Scored]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots(subplot_kw={"xlabel": "Words in the question", "ylabel": "Accuracy or F1 (%)"})
    for place, (name, scored) in enumerate(rows.items()):
        bands = {
            f"{low} or more" if math.isinf(high) else f"{low} to {high}": [
                each.score for each in scored if low <= each.words <= high
            ]
            for low, high in LENGTH_BANDS
        }
        points = {f"{label}\n({len(scores)})": 100 * fmean(scores) for label, scores in bands.items() if scores}
        axes.plot(list(points), list(points.values()), marker="osD^v<>x"[place % 8], label=name)
    figure.legend(loc="outside right upper")
    figure.savefig(path, dpi=100)


def _with_interval(values: Sequence[float], *, is_change: bool = False) -> str:
    """A change's spread counts one more win and one more loss (Bonett and Price, 2012), so it is never zero."""
    padded, sign = ([*values, 1, -1], "+") if is_change else (values, "")
    mean, reach = 100 * fmean(values), 100 * _Z * pstdev(padded) / len(padded) ** 0.5
    return f"{mean:{sign}.1f} ({mean - reach:{sign}.1f} to {mean + reach:{sign}.1f})"
