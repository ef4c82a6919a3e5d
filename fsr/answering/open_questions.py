"""Give a span, or say why not, from the scores in one passage or several."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from fsr.answering.passage_scores import PassageScores
from fsr.answering.spans import MAX_SPANS
from fsr.explain.evidence import choose_evidence
from fsr.language.answer_match import answer_words
from fsr.model.calibration import Calibration
from fsr.model.verdict_head import ABSENT, IMPLIED, STATED
from fsr.nn.pieces import STORY
from fsr.types import SURE, Alternative, Question, Result, Span, Status

FAINTEST_ALTERNATIVE = 0.01


def repeats_question(answer: str, question: str) -> bool:
    """Such a span answers nothing, unless the question names the things to choose between."""
    given, asked = set(answer_words(answer)), set(answer_words(question))
    return bool(given) and given <= asked and asked.isdisjoint(("or", "and"))


def weigh(passage: PassageScores, calibration: Calibration) -> tuple[Tensor, Tensor]:
    """The probabilities of the verdicts, and that of the best span being right if the story has an answer."""
    if passage.look:
        return calibration.expect_verdict(passage.look.verdict_logits), passage.look.right
    assert passage.verdict is not None
    probability = torch.tensor(passage.span_probability, dtype=torch.double)
    return calibration.weigh_verdict(passage.verdict, probability), calibration.weigh_span(probability)


def choose_span(
    story: str, question: Question, found: Sequence[PassageScores], calibration: Calibration, *, read_whole: bool
) -> tuple[Result, PassageScores]:
    """The result, and the passage that counted most. Verdicts are probabilities, so passages can be compared."""
    verdicts, span_right = (
        torch.stack(each) for each in zip(*(weigh(each, calibration) for each in found), strict=True)
    )
    right = (1 - verdicts[:, ABSENT]) * span_right
    candidates = [each.look.candidates if each.look else each.candidates for each in found]
    spans = [_text(story, own[0].span) if own else "" for own in candidates]
    is_echo = torch.tensor([repeats_question(span, question.text) for span in spans])
    gives_up = calibration.abstains(verdicts) | (is_echo & (verdicts[:, STATED] >= verdicts[:, IMPLIED]))
    place = int((right - gives_up.double()).argmax())
    best, verdict = found[place], verdicts[place]
    status: Status = "answered"
    confidence = float(right[place])
    if gives_up[place] or not best.candidates:
        status, confidence = "not stated" if read_whole else "not found", float(verdicts[:, ABSENT].min())
    elif verdict[IMPLIED] > verdict[STATED] and (best.look is None or is_echo[place]):
        status, confidence = "implied", float(verdict[IMPLIED])

    span = candidates[place][0].span if status == "answered" else None
    weighed = [
        Alternative(_text(story, each), each.start, each.end, probability * float(stated))
        for own, stated in zip(candidates, verdicts[:, STATED], strict=True)
        for each, probability in own
    ]
    taken = [] if span is None else [Alternative(_text(story, span), span.start, span.end, 1.0)]
    for each in sorted(weighed, key=lambda each: -each.probability):
        is_new = all((each.end <= old.start or old.end <= each.start) and each.text != old.text for old in taken)
        if is_new and each.probability >= FAINTEST_ALTERNATIVE:
            taken.append(each)
    result = Result(
        question=question.text,
        answer=None if span is None else taken.pop(0).text,
        confidence=confidence,
        span=span,
        support=() if span is None else (span,),
        unsure=confidence < SURE,
        status=status,
        alternatives=tuple(taken[: MAX_SPANS - 1]),
    )
    if status in ("answered", "implied"):
        evidence = choose_evidence([(best.analyses[STORY].sentences, best.sentence_weights[0])], result.support)
        result = replace(result, evidence=evidence)
    return result, best


def _text(story: str, span: Span) -> str:
    return story[span.start : span.end]
