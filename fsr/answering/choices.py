"""Choose an option, from the findings in one passage or several."""

from collections.abc import Sequence

import torch
from torch import Tensor

from fsr.answering.findings import Findings
from fsr.explain.evidence import choose_evidence
from fsr.language.options import Options
from fsr.model.calibration import Calibration
from fsr.model.packing import STORY
from fsr.types import SURE, Option, Question, Result

# Two options tie when their probabilities differ by less than this.
TIE = 1e-4
# A passage's vote is its odds of holding a right option, to this power.
PASSAGE_SHARPNESS = 2.0


def choose_option(
    question: Question, options: Options, found: Sequence[Findings], calibration: Calibration, *, guess: bool = False
) -> tuple[Result, Findings]:
    """The result, and the passage that counted most. A `guess` takes it for granted that some option is right."""
    scores = torch.stack([each.scores for each in found])
    truths = torch.stack([each.odds for each in found])
    votes = (PASSAGE_SHARPNESS * truths.logsumexp(dim=-1)).softmax(dim=0)
    meanings = options.distinct_meanings
    if options.are_plain:
        support = torch.tensor(torch.inf) if guess else calibration.support_odds(truths).max()
        weights = calibration.weigh_plain(votes @ scores, support)
    else:
        weights = calibration.weigh_sets(truths.amax(dim=0), membership(options))
    by_meaning = dict(zip(meanings, weights.tolist(), strict=True))
    best = max(by_meaning, key=by_meaning.__getitem__)
    choice = options.meanings.index(best)
    probabilities = [by_meaning[meaning] / options.meanings.count(meaning) for meaning in options.meanings]
    tied = tuple(index for index, each in enumerate(options.meanings) if by_meaning[best] - by_meaning[each] < TIE)
    alone = calibration.truth_odds(truths.amax(dim=0)).sigmoid().tolist()
    plausibilities = [alone[min(meaning)] if len(meaning) == 1 else None for meaning in options.meanings]
    rows = sorted(best) or list(range(len(options.plain)))
    result = Result(
        question=question.text,
        answer=question.options[choice],
        confidence=probabilities[choice],
        choice=choice,
        options=tuple(map(Option, question.options, probabilities, plausibilities)),
        evidence=choose_evidence(
            (each.analyses[STORY].sentences, vote * each.sentence_weights[rows].mean(dim=0))
            for each, vote in zip(found, votes.tolist(), strict=True)
        ),
        unsure=len(tied) > 1 or probabilities[choice] < SURE,
        tied=tied if len(tied) > 1 else (),
    )
    return result, found[int(votes.argmax())]


def membership(options: Options) -> Tensor:
    """(distinct meanings, plain options)."""
    places = range(len(options.plain))
    return torch.tensor([[float(place in meaning) for place in places] for meaning in options.distinct_meanings])
