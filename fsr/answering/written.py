"""A short answer in the decoder's own words, where no span will do."""

import math
from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from fsr.answering.open_questions import repeats_question
from fsr.answering.passage_scores import PassageScores, SpanLook
from fsr.answering.second_look import LEAST_LIKELY
from fsr.explain.evidence import choose_evidence
from fsr.explain.support import CONTENT
from fsr.language.answer_match import answer_words, word_f1
from fsr.language.tree import words_in
from fsr.model.decoder_calibration import DecoderCalibration
from fsr.model.prompts import Written
from fsr.model.verdict_head import IMPLIED, STATED
from fsr.nn.pieces import STORY
from fsr.types import SURE, Analysis, Evidence, Result, Span

# An answer is written where the span is unsure, and an answer that the story has is at least this likely to be implied.
MAYBE_IMPLIED = 0.05
AS_GOOD = 0.5
SHARED_WORD = 1.5  # added to a sentence's log weight as evidence, for each new word that it shares with the answer


def is_worth_writing(look: SpanLook) -> bool:
    implied = (look.verdict_logits[IMPLIED] - look.verdict_logits[STATED]).sigmoid()
    return float(look.right) < SURE and float(implied) >= MAYBE_IMPLIED


def writing_features(story: str, passage: Span, look: SpanLook, written: Written) -> Tensor:
    """The second look's features; the answer's log probability in all and by piece, its F1 with the best span and the
    share of its words that the passage has; and that span's length.
    """
    span = look.candidates[0].span
    words, quoted = answer_words(written.text), answer_words(story[span.start : span.end])
    told = set(answer_words(story[passage.start : passage.end]))
    own = [
        max(written.log_probability, 2 * LEAST_LIKELY),
        written.log_probability / written.pieces,
        word_f1(words, quoted),
        sum(word in told for word in words) / max(1, len(words)),
        math.log1p(len(quoted)),
    ]
    return torch.cat([look.features, torch.tensor(own, dtype=torch.double)])


def prefer_written(result: Result, text: str, features: Tensor, answerable: float, fit: DecoderCalibration) -> Result:
    """The written answer, if it says something new and is likely to be as good as the span that `result` has.

    `answerable` is the probability that the story has an answer.
    """
    words = answer_words(text)
    is_new = bool(words) and not repeats_question(text, result.question) and words != answer_words(result.answer or "")
    if not is_new or (result.span is not None and fit.weigh_preference(features) < AS_GOOD):
        return result
    confidence = answerable * float(fit.weigh_written(features))
    return replace(
        result,
        answer=text,
        confidence=confidence,
        unsure=confidence < SURE,
        status="implied",
        span=None,
        support=(),
    )


def find_written_evidence(found: Sequence[PassageScores], answer: Analysis, *, is_gist: bool) -> tuple[Evidence, ...]:
    """The sentences that share the answer's words. Unless it is the story's gist, the span head counts as well."""
    weighed: list[tuple[Sequence[Span], Tensor]] = []
    for passage in found:
        story, question = passage.analyses[STORY], passage.analyses[STORY + 1]
        new = {word.lemma for word in answer.words if word.part_of_speech in CONTENT}
        new -= {word.lemma for word in question.words}
        shared = [len(new & {story.words[index].lemma for index in words_in(story, each)}) for each in story.sentences]
        logits = SHARED_WORD * torch.tensor(shared) + (0 if is_gist else passage.sentence_weights[0].log())
        weighed.append((story.sentences, logits.softmax(dim=0) / len(found)))
    return choose_evidence(weighed)
