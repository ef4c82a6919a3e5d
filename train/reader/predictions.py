"""The heads' scores on prepared questions, and the answers that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from accelerate import Accelerator
from accelerate.utils import gather_object

from fsr.answering.choices import choose_option
from fsr.answering.findings import PassageScores, find
from fsr.answering.open_questions import choose_span
from fsr.model.calibration import Calibration
from fsr.model.networks import Network
from fsr.nn.pieces import STORY
from fsr.types import Result
from train.reader.examples import Batcher, KeyedExample

QUESTIONS_AT_ONCE = 16


@dataclass(frozen=True)
class Prediction:
    example: KeyedExample
    findings: PassageScores

    def result(self, calibration: Calibration) -> Result:
        item, found = self.example.item, [self.findings]
        if item.question.options:
            return choose_option(item.question, self.example.options, found, calibration)[0]
        return choose_span(item.story, item.question, found, calibration, read_whole=True)[0]


@torch.no_grad()
def predict(
    network: Network, examples: Sequence[KeyedExample], batcher: Batcher, accelerator: Accelerator
) -> list[Prediction]:
    """Each process answers its own share, so no question is padded in and counted twice."""
    found = []
    starts = range(0, len(examples), QUESTIONS_AT_ONCE)
    for start in starts[accelerator.process_index :: accelerator.num_processes]:
        some = list(map(batcher.unpack, examples[start : start + QUESTIONS_AT_ONCE]))
        batch = batcher.batch(some).to(accelerator.device)
        output = network(batch)
        for row, example in enumerate(some):
            own = find(example, output.of_question(row, batch))
            sentences = replace(example.analyses[STORY], words=(), frames=())  # all that an answer needs of the parse
            found.append((start + row, replace(own, analyses=[sentences], frames=None)))
    ordered = sorted(gather_object(found), key=lambda pair: pair[0])
    return [Prediction(example, findings) for example, (_, findings) in zip(examples, ordered, strict=True)]
