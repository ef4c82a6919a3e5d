"""Choose an option, from the scores in one passage or several."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from fsr.answering.passage_scores import PassageScores
from fsr.explain.evidence import choose_evidence
from fsr.language.options import Options
from fsr.model.calibration import Calibration
from fsr.nn.pieces import STORY
from fsr.types import SURE, Option, Question, Result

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
) -> tuple[Result, PassageScores]:
    """The result, and the passage that counted most. A `guess` takes it for granted that some option is right."""
    odds = torch.stack([each.odds for each in found])
    votes = (PASSAGE_SHARPNESS * odds).softmax(dim=0)
    scores = votes @ torch.stack([each.options for each in found])
    passage = found[int(votes.argmax())]
    lacks_support = torch.tensor([each == () for each in passage.supports])
    weights = calibration.weigh_options(scores, torch.tensor(options.is_joined), lacks_support).tolist()
    bearing = 1.0 if guess or None in options.meanings else float(calibration.weigh_bearing(odds.max()))
    by_meaning: dict[int | None, float]
    if None in options.meanings:
        none = 0.0 if guess else float(calibration.weigh_none(odds.max()))
        by_meaning = {place: (1 - none) * weight for place, weight in enumerate(weights)}
        by_meaning[None] = none
    else:  # as far as the story has no bearing on them, the options are equally likely
        by_meaning = {place: bearing * weight + (1 - bearing) / len(weights) for place, weight in enumerate(weights)}
    best = max(by_meaning, key=by_meaning.__getitem__)
    choice = options.meanings.index(best)
    probabilities = [by_meaning[meaning] / options.meanings.count(meaning) for meaning in options.meanings]
    tied = tuple(index for index, each in enumerate(options.meanings) if by_meaning[best] - by_meaning[each] < TIE)
    result = Result(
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
    if bearing < ENOUGH_BEARING:
        return result, passage
    rows, support = (slice(None), ()) if best is None else (slice(best, best + 1), passage.supports[best] or ())
    weighed = [
        (each.analyses[STORY].sentences, vote * each.sentence_weights[rows].mean(dim=0))
        for each, vote in zip(found, votes.tolist(), strict=True)
    ]
    return replace(result, support=support, evidence=choose_evidence(weighed, support)), passage
