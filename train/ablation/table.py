"""A study's table, and SSAG-Net's plot of accuracy by question length (its Figure 5)."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean, pstdev
from typing import NamedTuple

from fsr.worksheets.accuracy import Z_95, wilson_interval

LENGTH_BANDS = ((1, 5), (6, 7), (8, 9), (10, 12), (13, math.inf))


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
        comparison = " | " if scored is baseline else f"{_change(changes)} | {sign_test(changes):.2f}"
        lines.append(f"| {name} | {_score([each.score for each in scored])} | {comparison} |")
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


def _score(scores: Sequence[float]) -> str:
    return "{:.1f} ({:.1f} to {:.1f})".format(100 * fmean(scores), *wilson_interval(sum(scores), len(scores)))


def _change(changes: Sequence[float]) -> str:
    """The spread counts one more win and one more loss (Bonett and Price, 2012), so it is never zero."""
    padded = [*changes, 1, -1]
    mean, reach = 100 * fmean(changes), 100 * Z_95 * pstdev(padded) / len(padded) ** 0.5
    return f"{mean:+.1f} ({max(mean - reach, -100):+.1f} to {min(mean + reach, 100):+.1f})"
