"""The heads' scores on prepared questions, and the answers that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from accelerate import Accelerator
from accelerate.utils import gather_object

from fsr.answering.choices import choose_option
from fsr.answering.open_questions import choose_span
from fsr.answering.passage_scores import PassageScores
from fsr.model.calibration import Calibration
from fsr.model.networks import Network
from fsr.nn.pieces import STORY
from fsr.types import Result
from train.reader.examples import Batcher, KeyedExample

QUESTIONS_AT_ONCE = 16


@dataclass(frozen=True)
class ScoredExample:
    example: KeyedExample
    scores: PassageScores

    def result(self, calibration: Calibration) -> Result:
        item, found = self.example.item, [self.scores]
        if item.question.options:
            return choose_option(item.question, self.example.options, found, calibration)[0]
        return choose_span(item.story, item.question, found, calibration, read_whole=True)[0]


@torch.no_grad()
def predict(
    network: Network, examples: Sequence[KeyedExample], batcher: Batcher, accelerator: Accelerator
) -> list[ScoredExample]:
    """Each process answers its own share, so no question is padded in and counted twice."""
    found = []
    order = sorted(range(len(examples)), key=lambda index: (examples[index].story_pieces, examples[index].item.story))
    starts = range(0, len(examples), QUESTIONS_AT_ONCE)
    for start in starts[accelerator.process_index :: accelerator.num_processes]:
        some = [examples[index] for index in order[start : start + QUESTIONS_AT_ONCE]]
        batch = batcher.collate(some)[0].to(accelerator.device)
        with accelerator.autocast():
            output = network(batch)
        for row, example in enumerate(some):
            analyses = batcher.analyse(example)
            own = PassageScores.of(batcher.unpack(example), analyses, output.of_question(row, batch))
            sentences = replace(analyses[STORY], words=(), frames=())  # all that an answer needs of the parse
            found.append((order[start + row], replace(own, analyses=[sentences], frames=None)))
    ordered = sorted(gather_object(found), key=lambda pair: pair[0])
    return [ScoredExample(example, scores) for example, (_, scores) in zip(examples, ordered, strict=True)]
