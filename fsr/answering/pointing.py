"""Questions whose answer is a unit of the story: find the word, copy the sentence, which paragraph."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import torch

from fsr.answering.choices import as_choice
from fsr.answering.open_questions import weigh
from fsr.answering.passages import merge
from fsr.answering.reading import Conclusion, Reading
from fsr.answering.single_choice import answer_choice
from fsr.explain.evidence import choose_evidence
from fsr.explain.support import CONTENT
from fsr.layout import Part
from fsr.model.verdict_head import ABSENT
from fsr.nn.pieces import STORY
from fsr.types import SURE, Evidence, Question, Result, Span

SURE_OF_SENTENCE, RIVALS = 0.85, 3  # under that weight, so many sentences are compared as options
LONGEST_RIVAL = 200  # characters, so that they fit in a window beside the story
WORDS_AT_ONCE = 64


def point_at_sentences(reading: Reading, text: str) -> tuple[Conclusion, Counter[Span]]:
    """Each sentence's probability of being the one that a question asks about, and a result that has only evidence."""
    question = Question(text)
    passes = list(reading.scan(question, reading.rank(question)))
    found = [each.scores[0] for each in passes]
    bearing = torch.stack([1 - weigh(each, reading.calibration)[0][ABSENT] for each in found]).clamp(min=1e-6)
    weights: Counter[Span] = Counter()
    for passage, share in zip(found, bearing / bearing.sum(), strict=True):
        own = (share * passage.sentence_weights[0]).tolist()
        weights.update(dict(zip(passage.analyses[STORY].sentences, own, strict=True)))
    rivals = {reading.passages.text(span)[:LONGEST_RIVAL]: span for span, _ in weights.most_common(RIVALS)[::-1]}
    if max(weights.values()) < SURE_OF_SENTENCE and len(rivals) > 1:
        chosen = answer_choice(reading, Question(text, list(rivals)), guess=True).result.options
        joint = {span: weights[span] * each.probability for span, each in zip(rivals.values(), chosen, strict=True)}
        scale = sum(weights[span] for span in joint) / sum(joint.values())
        weights = Counter(dict(weights) | {span: scale * weight for span, weight in joint.items()})
    evidence = choose_evidence([(list(weights), torch.tensor(list(weights.values())))])
    read = merge(each.passage for each in passes)
    result = Result(question=text, answer=None, confidence=0.0, unsure=True, evidence=evidence, read=read)
    return Conclusion(result, found[int(bearing.argmax())]), weights


def answer_sentence(reading: Reading, question: Question) -> Conclusion:
    conclusion, weights = point_at_sentences(reading, question.text)
    return conclusion._replace(result=_quoting(reading.story, conclusion.result, *weights.most_common(1)[0]))


def answer_place(reading: Reading, question: Question, places: Sequence[Part]) -> Conclusion:
    """`places` are those that the options name, or for an open question all of the story's, each with its answer."""
    conclusion, weights = point_at_sentences(reading, question.text)
    inside = [[each for each in weights if span.start < each.end and each.start < span.end] for _, span in places]
    totals = torch.tensor([sum(weights[each] for each in own) + 1e-3 for own in inside], dtype=torch.double)
    probabilities, best = (totals / totals.sum()).tolist(), int(totals.argmax())
    if question.options:
        result = as_choice(question, probabilities)
    else:
        confidence = probabilities[best]
        result = replace(
            conclusion.result,
            answer=places[best].name,
            confidence=confidence,
            unsure=confidence < SURE,
            status="implied",
        )
    own = inside[best]
    evidence = choose_evidence([(own, torch.tensor([weights[each] for each in own]))]) if own else ()
    return conclusion._replace(result=replace(result, evidence=evidence, read=conclusion.result.read))


def answer_word(reading: Reading, question: Question) -> Conclusion:
    """The decoder scores each of the content words as the answer. It needs a network that has one."""
    assert reading.decoder is not None
    scores: dict[str, tuple[float, Span, Span]] = {}
    passes = list(reading.scan(question, reading.rank(question)))
    for _, [passage], states in passes:
        assert states is not None
        story, asked = passage.analyses[STORY], {word.text.lower() for word in passage.analyses[STORY + 1].words}
        words = [word for word in story.words if word.part_of_speech in CONTENT and word.text.lower() not in asked]
        distinct = list({word.text: word for word in reversed(words or story.words)}.values())
        for first in range(0, len(distinct), WORDS_AT_ONCE):
            some = distinct[first : first + WORDS_AT_ONCE]
            for word, pieces in zip(
                some, reading.decoder.prompted.score_texts(states, [each.text for each in some]), strict=True
            ):
                sentence = next(each for each in story.sentences if word.start < each.end)
                found = float(pieces.sum()), Span(word.start, word.end), sentence
                scores[word.text] = max(scores.get(word.text, found), found, key=lambda each: each[0])
    probabilities = torch.tensor([score for score, _, _ in scores.values()]).softmax(dim=0)
    _, span, sentence = list(scores.values())[int(probabilities.argmax())]
    result = Result(
        question=question.text,
        answer=None,
        confidence=0.0,
        unsure=True,
        evidence=(Evidence(sentence.start, sentence.end, 1.0),),
        read=merge(each.passage for each in passes),
    )
    return Conclusion(_quoting(reading.story, result, span, float(probabilities.max())))


def _quoting(story: str, result: Result, span: Span, confidence: float) -> Result:
    answer = story[span.start : span.end]
    return replace(result, answer=answer, span=span, support=(span,), confidence=confidence, unsure=confidence < SURE)
