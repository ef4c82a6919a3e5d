"""Choose an option, from the scores in one passage or several."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import torch
from torch import Tensor

from fsr.answering.passage_scores import PassageScores
from fsr.explain.evidence import choose_evidence
from fsr.language.options import Options
from fsr.model.calibration import Calibration
from fsr.nn.pieces import STORY
from fsr.types import SURE, Kind, Option, Question, Result

# Two options tie when their probabilities differ by less than this.
TIE = 1e-4
# A passage's vote is its odds of holding a right option, to this power.
PASSAGE_SHARPNESS = 2.0
# A story that is less likely than this to bear on the question gives no evidence.
ENOUGH_BEARING = 0.5


def choose_option(
    question: Question,
    options: Options,
    found: Sequence[PassageScores],
    calibration: Calibration,
    *,
    guess: bool = False,
    least_bearing: float = 0.0,
    revise: Callable[[Tensor], Tensor] = lambda log_probabilities: log_probabilities,
) -> tuple[Result, PassageScores]:
    """The result, and the passage that counted most.

    A `guess` takes it for granted that some option is right. `revise` weighs other findings with the head's, and
    `least_bearing` is their probability that the story bears on the question.
    """
    odds = torch.stack([each.odds for each in found])
    votes = (PASSAGE_SHARPNESS * odds).softmax(dim=0)
    scores = votes @ torch.stack([each.options for each in found])
    passage = found[int(votes.argmax())]
    lacks_support = torch.tensor([each == () for each in passage.supports])
    by_head = calibration.weigh_options(scores, torch.tensor(options.is_joined), lacks_support)
    weights = revise(by_head.clamp(min=1e-12).log()).softmax(dim=0).tolist()
    bearing = max(least_bearing, float(calibration.weigh_bearing(odds.max())))
    bearing = 1.0 if guess or None in options.meanings else bearing
    by_meaning: dict[int | None, float]
    if None in options.meanings:
        none = 0.0 if guess else float(calibration.weigh_none(odds.max()))
        by_meaning = {place: (1 - none) * weight for place, weight in enumerate(weights)}
        by_meaning[None] = none
    else:  # as far as the story has no bearing on them, the options are equally likely
        by_meaning = {place: bearing * weight + (1 - bearing) / len(weights) for place, weight in enumerate(weights)}
    best = max(by_meaning, key=by_meaning.__getitem__)
    shares = [by_meaning[meaning] / options.meanings.count(meaning) for meaning in options.meanings]
    result = as_choice(
        question, shares, [by_meaning[meaning] for meaning in options.meanings], options.meanings.index(best)
    )
    if bearing < ENOUGH_BEARING:
        return result, passage
    rows, support = (slice(None), ()) if best is None else (slice(best, best + 1), passage.supports[best] or ())
    weighed = [
        (each.analyses[STORY].sentences, vote * each.sentence_weights[rows].mean(dim=0))
        for each, vote in zip(found, votes.tolist(), strict=True)
    ]
    return replace(result, support=support, evidence=choose_evidence(weighed, support)), passage


def as_choice(
    question: Question, probabilities: Sequence[float], ranks: Sequence[float] | None = None, choice: int | None = None
) -> Result:
    """A result with the likeliest option. Where equal options share a probability, `ranks` has it undivided."""
    ranks = ranks or probabilities
    choice = ranks.index(max(ranks)) if choice is None else choice
    tied = tuple(index for index, rank in enumerate(ranks) if ranks[choice] - rank < TIE)
    return Result(
        question=question.text,
        answer=question.options[choice],
        confidence=probabilities[choice],
        kind="choice",
        choice=choice,
        choices=(choice,),
        options=tuple(map(Option, question.options, probabilities)),
        unsure=len(tied) > 1 or probabilities[choice] < SURE,
        tied=tied if len(tied) > 1 else (),
    )


def as_several(
    question: Question, kind: Kind, choices: Sequence[int], probabilities: Sequence[float], confidence: float
) -> Result:
    """A selection or an ordering. Its answer lists the chosen options' texts."""
    return Result(
        question=question.text,
        answer="; ".join(question.options[choice] for choice in choices),
        confidence=confidence,
        kind=kind,
        choice=choices[0],
        choices=tuple(choices),
        options=tuple(map(Option, question.options, probabilities)),
        unsure=confidence < SURE,
    )
