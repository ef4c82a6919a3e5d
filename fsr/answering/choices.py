"""Choose an option, from the findings in one passage or several."""

from collections.abc import Sequence

import torch

from fsr.answering.findings import PassageScores
from fsr.explain.evidence import choose_evidence
from fsr.language.options import Options
from fsr.model.calibration import Calibration
from fsr.nn.pieces import STORY
from fsr.types import SURE, Option, Question, Result

# Two options tie when their probabilities differ by less than this.
TIE = 1e-4
# A passage's vote is its odds of holding a right option, to this power.
PASSAGE_SHARPNESS = 2.0


def choose_option(
    question: Question,
    options: Options,
    found: Sequence[PassageScores],
    calibration: Calibration,
    *,
    guess: bool = False,
) -> tuple[Result, PassageScores]:
    """The result, and the passage that counted most. A `guess` takes it for granted that some option is right."""
    odds = torch.stack([each.odds for each in found])
    votes = (PASSAGE_SHARPNESS * odds).softmax(dim=0)
    scores = votes @ torch.stack([each.scores for each in found])
    weights = calibration.weigh_options(scores, torch.tensor(options.is_joined)).tolist()
    by_meaning: dict[int | None, float]
    if None in options.meanings:
        none = 0.0 if guess else float(calibration.weigh_none(odds.max()))
        by_meaning = {place: (1 - none) * weight for place, weight in enumerate(weights)}
        by_meaning[None] = none
    else:  # as far as the story has no bearing on them, the options are equally likely
        support = 1.0 if guess else float(calibration.weigh_support(odds.max()))
        by_meaning = {place: support * weight + (1 - support) / len(weights) for place, weight in enumerate(weights)}
    best = max(by_meaning, key=by_meaning.__getitem__)
    choice = options.meanings.index(best)
    probabilities = [by_meaning[meaning] / options.meanings.count(meaning) for meaning in options.meanings]
    tied = tuple(index for index, each in enumerate(options.meanings) if by_meaning[best] - by_meaning[each] < TIE)
    rows = slice(None) if best is None else slice(best, best + 1)
    result = Result(
        question=question.text,
        answer=question.options[choice],
        confidence=probabilities[choice],
        choice=choice,
        options=tuple(map(Option, question.options, probabilities)),
        evidence=choose_evidence(
            (each.analyses[STORY].sentences, vote * each.sentence_weights[rows].mean(dim=0))
            for each, vote in zip(found, votes.tolist(), strict=True)
        ),
        unsure=len(tied) > 1 or probabilities[choice] < SURE,
        tied=tied if len(tied) > 1 else (),
    )
    return result, found[int(votes.argmax())]
