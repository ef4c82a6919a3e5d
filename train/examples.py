"""From questions to batches."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from accelerate import Accelerator
from torch import Tensor

from fsr.answering.passages import Passages
from fsr.errors import InputError, LimitError
from fsr.language.options import Options, read_options
from fsr.model.batch import Batch, Example, Layout, collate, overlap
from fsr.model.networks import Network
from fsr.model.packing import Window
from fsr.model.padding import NONE, Tensors
from fsr.model.verdict_head import ABSENT, IMPLIED, STATED
from fsr.types import Item, Span
from train.annotations import annotate_all
from train.data.answers import locate_answer, locate_option
from train.data.curriculum import texts_of
from train.states import StateCache

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class KeyedExample(Example):
    item: Item
    options: Options
    key: int  # among the plain options, or NONE where none is right
    span: tuple[int, int]  # the answer's first and last piece, or NONE
    verdict: int  # NONE for a question with options, or one whose answer is reworded past finding


@dataclass(frozen=True)
class Targets(Tensors):
    keys: Tensor  # (questions,)
    truths: Tensor  # (questions, options)
    spans: Tensor  # (windows, 2)
    verdicts: Tensor  # (questions,)

    @staticmethod
    def of(examples: Sequence[KeyedExample]) -> "Targets":
        options = range(max(1, *(example.option_count for example in examples)))
        return Targets(
            keys=torch.tensor([example.key for example in examples]),
            truths=torch.tensor([[float(option == example.key) for option in options] for example in examples]),
            spans=torch.tensor([example.span for example in examples for _ in example.windows]),
            verdicts=torch.tensor([example.verdict for example in examples]),
        )


class Batcher:
    """Prepares examples for networks of one config, and reads cached states where those cannot change."""

    def __init__(self, network: Network) -> None:
        self._packer, self._lexicon, config = network.packer, network.lexicon, network.config
        self.states = StateCache(network.encoder, config) if config.has_fixed_states else None

    def prepare(self, items: Sequence[Item], accelerator: Accelerator) -> list[KeyedExample]:
        fitting = [self._fit_to_window(item) for item in items]
        with accelerator.main_process_first():
            analyses = annotate_all(texts_of(fitting))
        examples = []
        for item in fitting:
            options = read_options(item.question.options)
            try:
                windows = self._packer.pack(item.story, item.question.text, options.plain)
            except LimitError:
                continue
            right = None if item.key is None else options.meanings[item.key]
            key = NONE if right is None else right
            answer, verdict = _answer_of(item)
            parts = [analyses[text] for text in texts_of([item])]
            examples.append(KeyedExample(windows, parts, item, options, key, _pieces_of(answer, windows[0]), verdict))
        if not examples:
            raise InputError(f"No question fits in the model's {self._packer.max_pieces} pieces.")
        if left_out := len(items) - len(examples):
            logger.warning("%d of %d questions leave no room for their story, and are left out.", left_out, len(items))
        if self.states is not None:
            self.states.fill([window for example in examples for window in example.windows], accelerator)
        return examples

    def collate(self, examples: Sequence[KeyedExample]) -> tuple[Batch, Targets]:
        states = None if self.states is None else self.load(examples)[0]
        return replace(collate(examples, self._lexicon), states=states), Targets.of(examples)

    def load(self, examples: Sequence[KeyedExample]) -> tuple[Tensor, Layout]:
        """The cached states, without the trees and frames."""
        assert self.states is not None
        return self.states.load([window for example in examples for window in example.windows]), Layout.of(examples)

    def _fit_to_window(self, item: Item) -> Item:
        """Of a long story, the most promising passage that holds the answer."""
        if len(item.story) < self._packer.max_pieces // 4:
            return item
        passages = Passages(item.story, self._packer)
        if len(passages.spans) == 1:
            return item
        ranked, (answer, _) = passages.rank(item.question), _answer_of(item)
        holding = (each for each in ranked if answer and each.start <= answer.start and answer.end <= each.end)
        passage = next(holding, ranked[0])
        start = None if item.answer_start is None else item.answer_start - passage.start
        return replace(item, story=passages.text(passage), answer_start=start, source=item.source or item.story)


def _answer_of(item: Item) -> tuple[Span | None, int]:
    """A right option that the story quotes is a span too, which teaches the span head to point at evidence."""
    if item.question.options:
        return locate_option(item), NONE
    if not item.answers:
        return None, ABSENT
    span, f1 = locate_answer(item)
    if item.kind == "implicit" and f1 < 1:
        return span, IMPLIED if span is None else NONE
    return span, NONE if span is None else STATED


def _pieces_of(span: Span | None, window: Window) -> tuple[int, int]:
    inside = [] if span is None else overlap(window, [[span]])[:, 0].nonzero()[:, 0].tolist()
    return (inside[0], inside[-1]) if inside else (NONE, NONE)
