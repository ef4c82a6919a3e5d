"""Answer an open question: with a span, with a few words of the decoder's own, or with "the story doesn't say"."""

from collections.abc import Sequence
from dataclasses import replace

from torch import Tensor

from fsr.answering.consultant import Consultant
from fsr.answering.open_questions import choose_span, weigh
from fsr.answering.passage_scores import PassageScores
from fsr.answering.passages import merge
from fsr.answering.reading import Conclusion, Pass, Reading
from fsr.answering.second_look import decode, needs_look, weigh_look
from fsr.answering.written import find_written_evidence, is_worth_writing, prefer_written, writing_features
from fsr.model.decoder_calibration import WHOLE
from fsr.model.networks import Branch
from fsr.model.verdict_head import ABSENT
from fsr.types import Question, Result

ENOUGH_READ = 0.8  # no further passage is read once a span has this confidence


def answer_open(reading: Reading, question: Question, without: Sequence[Branch] = ()) -> Conclusion:
    decoder = reading.decoder
    wording = decoder.wording(question.text) if decoder else None
    is_gist = wording is not None and int(wording.argmax()) == WHOLE
    passes: list[Pass] = []

    def conclude(variant: int) -> tuple[Result, PassageScores]:
        read, found = merge(each.passage for each in passes), [each.scores[variant] for each in passes]
        result, best = choose_span(
            reading.story, question, found, reading.calibration, read_whole=read == (reading.part,)
        )
        return replace(result, read=read), best

    order = reading.passages.ends if is_gist and not reading.reads_all else reading.rank(question)
    for scanned in reading.scan(question, order, without):
        passes.append(scanned)
        result, best = conclude(0)
        if result.span and result.confidence >= ENOUGH_READ and not (reading.reads_all or is_gist):
            break
    if decoder and wording is not None and needs_look(best, reading.calibration, wording):
        place = next(place for place, each in enumerate(passes) if each.scores[0] is best)
        passes[place] = _look_again(reading, decoder, passes[place], wording)
        result, best = conclude(0)
        if is_gist or (result.status in ("answered", "implied") and best.look and is_worth_writing(best.look)):
            result = _write(reading, decoder, result, passes if is_gist else [passes[place]], is_gist=is_gist)
    return Conclusion(result, best, [] if result.is_written else [conclude(at + 1)[0] for at in range(len(without))])


def _look_again(reading: Reading, decoder: Consultant, scanned: Pass, wording: Tensor) -> Pass:
    """The spans that only a variant with a branch off has are scored apart, so that they cannot change the answer."""
    assert scanned.states is not None
    own = [each.span for each in scanned.scores[0].spans]
    decoded = decode(decoder.prompted, scanned.states, reading.story, own)
    if others := list({each.span: 0 for variant in scanned.scores for each in variant.spans if each.span not in own}):
        more = decode(decoder.prompted, scanned.states, reading.story, others)
        decoded = decoded._replace(spans={**decoded.spans, **more.spans})
    looks = (weigh_look(each, decoded, wording, reading.calibration, decoder.fit) for each in scanned.scores)
    return scanned._replace(scores=[replace(each, look=look) for each, look in zip(scanned.scores, looks, strict=True)])


def _write(reading: Reading, decoder: Consultant, result: Result, passes: Sequence[Pass], *, is_gist: bool) -> Result:
    """A story always has a gist, so for that there is no span to beat and no verdict to allow for.

    It is written from the story's two ends, which is all that one window holds.
    """
    found = [each.scores[0] for each in passes]
    looked = next(each for each in found if each.look)
    assert looked.look is not None
    parts = merge(reading.passages.ends if is_gist else (each.passage for each in passes))
    written = decoder.prompted.write(decoder.encode, " ".join(map(reading.passages.text, parts)), result.question)
    answerable = 1.0 if is_gist else 1 - float(weigh(looked, reading.calibration)[0][ABSENT])
    if is_gist:
        result = replace(result, answer=None, span=None, support=(), alternatives=(), status="implied", unsure=True)
    features = writing_features(reading.story, looked.extent, looked.look, written)
    result = prefer_written(result, written.text, features, answerable, decoder.fit)
    if not result.is_written:
        return result
    [answer] = reading.parses.of_texts(written.text)
    return replace(result, evidence=find_written_evidence(found, answer, is_gist=is_gist))
