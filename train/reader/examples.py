"""From questions to batches."""

import logging
import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

import torch
from accelerate import Accelerator
from torch import Tensor
from tqdm import tqdm

from fsr.answering.passages import Passages
from fsr.errors import InputError, LimitError
from fsr.language.options import Options, read_options
from fsr.model.alignment import overlap
from fsr.model.batch import Batch, Example, Layout, collate
from fsr.model.networks import Network
from fsr.model.verdict_head import ABSENT, IMPLIED, STATED
from fsr.nn.padding import NONE, Tensors
from fsr.nn.pieces import STORY, Window
from fsr.types import Analysis, Item, Span
from train.data.annotations import AnnotationCache
from train.data.answers import locate_answer, locate_option
from train.data.selection import texts_of
from train.launch import local_processes
from train.reader.controls import CONTROLS
from train.reader.states import StateCache
from train.recipe import Control

EXAMPLES_KEPT = 20_000  # about 1.5 GB

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class KeyedExample:
    """A question and its targets. Its pieces, trees and states are fetched batch by batch, so it is small."""

    item: Item
    options: Options
    key: int  # among the plain options, or NONE where none is right
    span: tuple[int, int]  # the answer's first and last piece, or NONE
    verdict: int  # NONE for a question with options, or one whose answer is reworded past finding
    window_count: int
    story_pieces: int
    control: Control | None = None

    @property
    def option_count(self) -> int:
        return len(self.options.plain)


@dataclass(frozen=True)
class Keys(Tensors):
    """What each head should give for a batch."""

    options: Tensor  # (questions,)
    truths: Tensor  # (questions, options)
    spans: Tensor  # (windows, 2)
    verdicts: Tensor  # (questions,)

    @staticmethod
    def of(examples: Sequence[KeyedExample]) -> "Keys":
        options = range(max(1, *(example.option_count for example in examples)))
        return Keys(
            options=torch.tensor([example.key for example in examples]),
            truths=torch.tensor([[float(option == example.key) for option in options] for example in examples]),
            spans=torch.tensor([example.span for example in examples for _ in range(example.window_count)]),
            verdicts=torch.tensor([example.verdict for example in examples]),
        )


class Batcher:
    """Prepares examples for networks of one config, and reads cached states where those cannot change."""

    def __init__(self, network: Network) -> None:
        self._lexicon, config = network.lexicon, network.config
        self._packer = network.packer.remembering()
        self._annotations = AnnotationCache()
        self._unpacked: WeakKeyDictionary[KeyedExample, Example] = WeakKeyDictionary()
        self.states = StateCache(network.encoder, config) if config.has_fixed_states else None

    def __getstate__(self) -> dict[str, Any]:
        """What a spawned worker is sent (on macOS, Windows and Python 3.14): all but the caches in memory."""
        return vars(self) | {"_packer": self._packer.remembering(), "_unpacked": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _unpacked=WeakKeyDictionary())

    def prepare(
        self, items: Sequence[Item], accelerator: Accelerator, control: Control | None = None
    ) -> list[KeyedExample]:
        examples = []
        for item in items:
            with suppress(LimitError):
                examples.append(replace(self._key(self._fit_to_window(item)), control=control))
        if not examples:
            raise InputError(f"No question fits in the model's {self._packer.max_pieces} pieces.")
        if left_out := len(items) - len(examples):
            logger.warning("%d of %d questions leave no room for their story, and are left out.", left_out, len(items))
        with accelerator.main_process_first():
            self._annotations.fill(texts_of(example.item for example in examples))
        if self.states is not None:
            self._encode(examples, self.states, accelerator)
        for example in sorted(examples, key=lambda each: each.item.story)[: EXAMPLES_KEPT - len(self._unpacked)]:
            self.unpack(example)
        return examples

    def analyse(self, example: KeyedExample) -> list[Analysis]:
        """The parses of its story, question and options, shuffled if it has a control."""
        item = example.item
        analyses = [self._annotations[text] for text in texts_of([item])]
        if example.control is None:
            return analyses
        return CONTROLS[example.control](analyses, random.Random(item.story + item.question.text))

    def unpack(self, example: KeyedExample) -> Example:
        """Pack and align it. That costs about as much as training on it, so the first examples are kept."""
        if (unpacked := self._unpacked.get(example)) is None:
            unpacked = Example.of(self._pack(example.item, example.options), self.analyse(example), self._lexicon)
            if len(self._unpacked) < EXAMPLES_KEPT:
                self._unpacked[example] = unpacked
        return unpacked

    def collate(self, examples: Sequence[KeyedExample]) -> tuple[Batch, Keys]:
        unpacked = list(map(self.unpack, examples))
        states = None if self.states is None else self.states.load(unpacked)
        return replace(collate(unpacked), states=states), Keys.of(examples)

    def load(self, examples: Sequence[KeyedExample]) -> tuple[Tensor, Layout]:
        """The cached states in float32, without the trees and frames."""
        assert self.states is not None
        unpacked = list(map(self.unpack, examples))
        return self.states.load(unpacked).float(), Layout.of(unpacked)

    def _pack(self, item: Item, options: Options) -> list[Window]:
        return self._packer.pack(item.story, item.question.text, options.plain)

    def _key(self, item: Item) -> KeyedExample:
        options = read_options(item.question.options)
        windows = self._pack(item, options)
        right = None if item.key is None else options.meanings[item.key]
        answer, verdict = _answer_of(item)
        return KeyedExample(
            item=item,
            options=options,
            key=NONE if right is None else right,
            span=_pieces_of(answer, windows[0]),
            verdict=verdict,
            window_count=len(windows),
            story_pieces=int((windows[0].parts == STORY).sum()),
        )

    def _encode(self, examples: Sequence[KeyedExample], states: StateCache, accelerator: Accelerator) -> None:
        """A story's questions follow one another, so that they share its lowest layers.

        Each process encodes its own share, and then whatever is still missing, as on a machine with its own disk.
        """
        ordered = sorted(examples, key=lambda example: example.item.story)
        shares = [(accelerator.process_index, accelerator.num_processes)]
        if accelerator.num_processes > 1:
            shares.append((accelerator.local_process_index, local_processes()))
        for place, count in shares:
            own = ordered[len(ordered) * place // count : len(ordered) * (place + 1) // count]
            for each in tqdm(own, "Encoding", unit="question", delay=2, disable=not accelerator.is_main_process):
                states.fill(self._pack(each.item, each.options))
            accelerator.wait_for_everyone()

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
