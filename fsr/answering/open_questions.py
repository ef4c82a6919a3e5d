"""Give a span, or say why not, from the scores in one passage or several."""

from collections.abc import Sequence
from dataclasses import replace

import torch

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


def choose_span(
    story: str, question: Question, found: Sequence[PassageScores], calibration: Calibration, *, read_whole: bool
) -> tuple[Result, PassageScores]:
    """The result, and the passage that counted most. Verdicts are probabilities, so passages can be compared."""
    span_probabilities = torch.tensor([each.span_probability for each in found], dtype=torch.double)
    heads = torch.stack([each.verdict for each in found if each.verdict is not None])
    verdicts = calibration.weigh_verdict(heads, span_probabilities)
    right = (1 - verdicts[:, ABSENT]) * calibration.weigh_span(span_probabilities)
    spans = [_text(story, each.candidates[0].span) if each.candidates else "" for each in found]
    is_echo = torch.tensor([repeats_question(span, question.text) for span in spans])
    gives_up = calibration.abstains(verdicts) | (is_echo & (verdicts[:, STATED] >= verdicts[:, IMPLIED]))
    place = int((right - gives_up.double()).argmax())
    best, verdict = found[place], verdicts[place]
    status: Status = "answered"
    confidence = float(right[place])
    if gives_up[place] or not best.candidates:
        status, confidence = "not stated" if read_whole else "not found", float(verdicts[:, ABSENT].min())
    elif verdict[IMPLIED] > verdict[STATED]:
        status, confidence = "implied", float(verdict[IMPLIED])

    span = best.candidates[0].span if status == "answered" else None
    weighed = [
        Alternative(_text(story, each), each.start, each.end, probability * float(stated))
        for passage, stated in zip(found, verdicts[:, STATED], strict=True)
        for each, probability in passage.candidates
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
