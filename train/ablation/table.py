"""A study's table, and SSAG-Net's plot of accuracy by question length (its Figure 5)."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from fsr.worksheets.accuracy import Accuracy
from train.data.role_swaps import ROLE_SWAP
from train.paired import describe_change, sign_test
from train.reader.evaluation import MarkedAnswer

LENGTH_BANDS = ((1, 5), (6, 7), (8, 9), (10, 12), (13, math.inf))
ACCURACY, F1 = "Accuracy", "F1"


class Scored(NamedTuple):
    words: int  # in the question
    measures: dict[str, float]  # each from 0 to 1, by the heading of its table

    @classmethod
    def of(cls, answer: MarkedAnswer, test_set: str | None = None) -> "Scored":
        """A question of a test set counts in that set's own tables too."""
        item, mark = answer.item, answer.mark
        assert mark is not None
        measures: dict[str, float | None]
        if item.kind == ROLE_SWAP:
            measures = {"Exact match on role-swapped pairs": mark.is_exact}
        elif item.question.options:
            measures = {ACCURACY: mark.f1}
        else:
            measures = {"Exact match": mark.is_exact, F1: mark.f1, "Evidence holds the key": answer.evidence_holds_key}
        known = {name: float(value) for name, value in measures.items() if value is not None}
        own = {f"{name} on {test_set}": value for name, value in known.items() if test_set}
        return cls(len(item.question.text.split()), known | own)


def average_seeds(seeds: Sequence[Sequence[Scored]]) -> list[Scored]:
    """Seeds that answer the same questions are averaged, so that a question counts once in the intervals."""
    return [
        Scored(own[0].words, {name: fmean(each.measures[name] for each in own) for name in own[0].measures})
        for own in zip(*seeds, strict=True)
    ]


def write_tables(rows: Mapping[str, Sequence[Scored]]) -> str:
    """A table for each measure."""
    measures = dict.fromkeys(name for each in next(iter(rows.values())) for name in each.measures)
    return "\n".join(
        write_table(
            measure,
            {name: [each.measures[measure] for each in own if measure in each.measures] for name, own in rows.items()},
        )
        for measure in measures
    )


def write_table(measure: str, rows: Mapping[str, Sequence[float]]) -> str:
    """Every row answered the same questions, so each is compared with the first one question by question."""
    baseline = next(iter(rows.values()))
    lines = [
        f"| {len(baseline):,} held-out questions | {measure} (95% interval) | Against the first row | p |",
        "|---" * 4 + "|",
    ]
    for name, scores in rows.items():
        changes = [own - other for own, other in zip(scores, baseline, strict=True)]
        comparison = " | " if scores is baseline else f"{describe_change(changes)} | {sign_test(changes):.3f}"
        lines.append(f"| {name} | {_score(scores)} | {comparison} |")
    return "\n".join(lines) + "\n"


def plot_by_length(rows: Mapping[str, Sequence[Scored]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.subplots(subplot_kw={"xlabel": "Words in the question", "ylabel": "Accuracy or F1 (%)"})
    for place, (name, scored) in enumerate(rows.items()):
        bands = {
            f"{low} or more" if math.isinf(high) else f"{low} to {high}": [
                score
                for each in scored
                if low <= each.words <= high
                for measure, score in each.measures.items()
                if measure in (ACCURACY, F1)
            ]
            for low, high in LENGTH_BANDS
        }
        points = {f"{label}\n({len(scores)})": 100 * fmean(scores) for label, scores in bands.items() if scores}
        axes.plot(list(points), list(points.values()), marker="osD^v<>x"[place % 8], label=name)
    figure.legend(loc="outside right upper")
    figure.savefig(path, dpi=100)


def _score(scores: Sequence[float]) -> str:
    """For partial scores, such as F1s, the interval errs on the wide side."""
    return "{:.1f} ({:.1f} to {:.1f})".format(100 * fmean(scores), *Accuracy(round(sum(scores)), len(scores)).interval)
