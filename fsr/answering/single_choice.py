"""Answer a question that has one right option: by the head, and where it is unsure with the decoder's help."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from fsr.answering.choices import choose_option
from fsr.answering.ordering import weigh_moment
from fsr.answering.passage_scores import PassageScores
from fsr.answering.passages import merge
from fsr.answering.reading import Conclusion, Pass, Reading
from fsr.answering.second_look import look_at_options
from fsr.answering.timeline import ask_where, find_timeline
from fsr.english import YES_OR_NO
from fsr.language.options import read_options
from fsr.language.questions import is_negative
from fsr.model.networks import Branch
from fsr.types import SURE, Question, Result, Span
from fsr.wording.choosing import find_moment

ENOUGH_READ = 0.9  # no further passage is read once the answer has this confidence, and its support is found
LENIENCE = 2.0  # taken from the decoder's log odds for an option, which it often accepts on an unrelated story
TIMELINE_WEIGHT = 2.0  # of its log probabilities, in a question about the first, last or next event


class Ballot:
    """The findings on one question's options so far."""

    def __init__(self, reading: Reading, question: Question, *, guess: bool) -> None:
        self.options = read_options(question.options)
        self.passes: list[Pass] = []
        self.looks: list[Tensor] = []  # the decoder's log probabilities
        self.timeline: Tensor | float = 0.0
        self.bearing = 0.0  # the decoder's probability that the story bears the leading option out
        self._reading, self._question, self._guess = reading, question, guess

    def found(self, variant: int = 0) -> list[PassageScores]:
        return [each.scores[variant] for each in self.passes]

    def count(self, variant: int = 0) -> tuple[Result, PassageScores]:
        return choose_option(
            self._question,
            self.options,
            self.found(variant),
            self._reading.calibration,
            guess=self._guess,
            least_bearing=self.bearing,
            revise=self._revise,
        )

    def _revise(self, head: Tensor) -> Tensor:
        if self.looks and (decoder := self._reading.decoder):
            head = decoder.fit.weigh_options(head, torch.stack(self.looks).mean(dim=0))
        return head + TIMELINE_WEIGHT * self.timeline


def answer_choice(
    reading: Reading, question: Question, without: Sequence[Branch] = (), *, guess: bool = False
) -> Conclusion:
    ballot, moment = Ballot(reading, question, guess=guess), find_moment(question.text)
    # What is not so, or what comes first, can only be told from all the passages.
    may_stop = not (reading.reads_all or moment or is_negative(question.text) or any(ballot.options.is_joined))
    for scanned in reading.scan(question, reading.rank(question), without):
        ballot.passes.append(scanned)
        result, best = ballot.count()
        if may_stop and result.confidence >= ENOUGH_READ and result.support:
            break
    if moment and result.confidence < ENOUGH_READ:
        timeline = ask_where(reading, find_timeline(reading.story, ballot.found()), ballot.options.plain)
        ballot.timeline = weigh_moment(timeline, moment)
        result, best = ballot.count()

    decoder, text = reading.decoder, reading.passages.text(best.extent)
    unsaid = 0.0
    if decoder and not result.evidence:  # the heads find no bearing, as they can in a story of a sentence or two
        leading = ballot.options.plain[int(best.options.argmax())]
        odds = decoder.prompted.judge(decoder.encode, text, question.text, leading)
        ballot.bearing = float(torch.tensor(odds - LENIENCE).sigmoid())
        result, best = ballot.count()
    if decoder and tuple(sorted(YES_OR_NO)) == tuple(each.capitalize().rstrip(".") for each in ballot.options.plain):
        yes, no, neither = decoder.prompted.verify(decoder.encode, text, question.text)
        ballot.looks, unsaid = [torch.stack([no, yes]).log_softmax(dim=0)], 0.0 if guess else float(neither.exp())
        result, best = ballot.count()
    elif decoder and len(ballot.options.plain) > 1:
        for is_reversed in (False, True):  # the second order is read only if the first leaves it unsure
            if result.confidence * max(1, len(result.tied)) < SURE:
                ballot.looks.append(
                    look_at_options(decoder.prompted, text, question.text, ballot.options.plain, is_reversed)
                )
                result, best = ballot.count()
    read = merge(each.passage for each in ballot.passes)
    others = [ballot.count(variant)[0] for variant in range(1, len(without) + 1)]
    return Conclusion(_allow_for_silence(replace(result, read=read), unsaid, reading.part), best, others)


def _allow_for_silence(result: Result, unsaid: float, part: Span) -> Result:
    """`unsaid` is the probability that the story gives neither a yes nor a no."""
    confidence = (1 - unsaid) * result.confidence
    if unsaid <= confidence:
        return replace(result, confidence=confidence, unsure=result.unsure or confidence < SURE)
    return Result(
        question=result.question,
        answer=None,
        confidence=unsaid,
        kind="choice",
        options=result.options,
        unsure=unsaid < SURE,
        read=result.read,
        status="not stated" if result.read == (part,) else "not found",
    )
