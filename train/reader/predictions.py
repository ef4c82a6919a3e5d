"""The heads' scores on prepared questions, and the answers that follow from them."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import torch
from accelerate import Accelerator
from accelerate.utils import gather_object

from fsr.answering.choices import choose_option
from fsr.answering.open_questions import choose_span
from fsr.answering.passage_scores import PassageScores
from fsr.answering.passages import merge
from fsr.language.answer_match import match_answer
from fsr.model.calibration import Calibration
from fsr.model.networks import Network
from fsr.nn.pieces import STORY
from fsr.types import Result, Span
from train.reader.evaluation import MarkedAnswer
from train.reader.examples import Batcher, KeyedExample

PASSAGES_AT_ONCE = 16


@dataclass(frozen=True)
class ScoredExample:
    example: KeyedExample
    found: Sequence[PassageScores]  # in each of its ranked passages

    @cached_property
    def scores(self) -> PassageScores:
        """In the passage that counts most. Calibration is fitted to these."""
        return self.found[0] if len(self.found) == 1 else self._conclude(Calibration().double())[1]

    def result(self, calibration: Calibration) -> Result:
        return self._conclude(calibration)[0]

    def f1_of(self, span: Span) -> float:
        item = self.example.item
        return match_answer(item.story[span.start : span.end], item.answers or ())[1]

    def _conclude(self, calibration: Calibration) -> tuple[Result, PassageScores]:
        item = self.example.item
        if item.question.options:
            return choose_option(item.question, self.example.options, self.found, calibration)
        read_whole = merge(each.span for each in self.example.ranked) == (Span(0, len(item.story)),)
        return choose_span(item.story, item.question, self.found, calibration, read_whole=read_whole)


@torch.no_grad()
def predict(
    network: Network, examples: Sequence[KeyedExample], batcher: Batcher, accelerator: Accelerator
) -> list[ScoredExample]:
    """Score the passages that a user's reader would read, whatever the keys are.

    Each process scores its own share, so no question is padded in and counted twice.
    """
    batcher.fill([each for example in examples for each in example.ranked if each is not example.passage], accelerator)
    passages = [each for example in examples for each in example.ranked]
    order = sorted(range(len(passages)), key=lambda index: (len(passages[index].text), passages[index].text))
    starts, found = range(0, len(passages), PASSAGES_AT_ONCE), []
    for start in starts[accelerator.process_index :: accelerator.num_processes]:
        some = [passages[index] for index in order[start : start + PASSAGES_AT_ONCE]]
        batch = batcher.batch(some).to(accelerator.device)
        with accelerator.autocast():
            output = network(batch)
        for row, passage in enumerate(some):
            analyses = batcher.analyse(passage)
            own = PassageScores.of(batcher.unpack(passage), analyses, output.of_question(row, batch))
            sentences = replace(analyses[STORY], words=(), frames=())  # all that an answer needs of the parse
            found.append((order[start + row], replace(own, analyses=[sentences], frames=None)))
    ordered = (scores for _, scores in sorted(gather_object(found), key=lambda pair: pair[0]))
    return [ScoredExample(example, list(islice(ordered, len(example.ranked)))) for example in examples]


def mark_predictions(predictions: Sequence[ScoredExample], calibration: Calibration) -> list[MarkedAnswer]:
    precise = deepcopy(calibration).cpu().double()
    return [MarkedAnswer.of(each.example.item, each.result(precise)) for each in predictions]
