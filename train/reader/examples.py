"""From questions to batches."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import torch
from accelerate import Accelerator
from torch import Tensor
from tqdm import tqdm

from fsr.answering.passages import MAX_PASSAGES, Passages
from fsr.errors import InputError, LimitError
from fsr.language.options import Options
from fsr.model.alignment import overlap
from fsr.model.batch import Batch, Example, Layout, collate
from fsr.model.networks import Network
from fsr.model.verdict_head import ABSENT, IMPLIED, STATED
from fsr.nn.padding import NONE, Tensors
from fsr.nn.pieces import STORY, Window
from fsr.types import Analysis, Item, Span
from train.data.annotations import AnnotationCache
from train.data.answers import locate_answer, locate_option
from train.launch import local_processes
from train.reader.passages import Passage, rank_passages
from train.reader.states import StateCache
from train.recipe import Control

EXAMPLES_KEPT = 20_000  # about 1.5 GB

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class KeyedExample:
    """A question and its targets. Its pieces, trees and states are fetched batch by batch, so it is small.

    Training reads `passage`, which the key helps to choose. A held-out question is scored on `ranked`, the passages
    that a user's reader would read. Both are the whole story if that fits in a window.
    """

    item: Item
    passage: Passage
    ranked: tuple[Passage, ...]
    key: int  # among the plain options, or NONE where none is right
    span: tuple[int, int]  # the answer's first and last piece, or NONE
    verdict: int  # NONE for a question with options, or one whose answer is reworded past finding
    window_count: int
    story_pieces: int

    @property
    def options(self) -> Options:
        return self.passage.options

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
        self._unpacked: WeakKeyDictionary[Passage, Example] = WeakKeyDictionary()
        self.states = StateCache(network.encoder, config) if config.has_fixed_states else None

    def __getstate__(self) -> dict[str, Any]:
        """What a spawned worker is sent (on macOS and Windows, and from Python 3.14): all but the caches in memory."""
        return vars(self) | {"_packer": self._packer.remembering(), "_unpacked": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _unpacked=WeakKeyDictionary())

    def prepare(
        self, items: Sequence[Item], accelerator: Accelerator, control: Control | None = None
    ) -> list[KeyedExample]:
        cut, examples = lru_cache(maxsize=8)(lambda story: Passages(story, self._packer)), []
        for item in items:
            with suppress(LimitError):
                examples.append(self._key(item, cut(item.story), control))
        if not examples:
            raise InputError(f"No question fits in the model's {self._packer.max_pieces} pieces.")
        if left_out := len(items) - len(examples):
            logger.warning("%d of %d questions leave no room for their story, and are left out.", left_out, len(items))
        self.fill([example.passage for example in examples], accelerator)
        return examples

    def fill(self, passages: Sequence[Passage], accelerator: Accelerator) -> None:
        """Annotate and encode the passages, as far as the caches lack them. Every process must call it."""
        with accelerator.main_process_first():
            self._annotations.fill(text for passage in passages for text in passage.texts)
        ordered = sorted(passages, key=lambda each: each.text)
        if self.states is not None:
            self._encode(ordered, self.states, accelerator)
        for passage in ordered[: EXAMPLES_KEPT - len(self._unpacked)]:
            self.unpack(passage)

    def unpack(self, passage: Passage) -> Example:
        """Pack and align it. That costs about as much as training on it, so the first examples are kept."""
        if (unpacked := self._unpacked.get(passage)) is None:
            unpacked = Example.of(passage.pack(self._packer), self.analyse(passage), self._lexicon)
            if len(self._unpacked) < EXAMPLES_KEPT:
                self._unpacked[passage] = unpacked
        return unpacked

    def analyse(self, passage: Passage) -> list[Analysis]:
        return passage.analyse(self._annotations)

    def batch(self, passages: Sequence[Passage]) -> Batch:
        unpacked = list(map(self.unpack, passages))
        return replace(collate(unpacked), states=None if self.states is None else self.states.load(unpacked))

    def collate(self, examples: Sequence[KeyedExample]) -> tuple[Batch, Keys]:
        return self.batch([example.passage for example in examples]), Keys.of(examples)

    def load(self, examples: Sequence[KeyedExample]) -> tuple[Tensor, Layout]:
        """The cached states in float32, without the trees and frames."""
        assert self.states is not None
        unpacked = [self.unpack(example.passage) for example in examples]
        return self.states.load(unpacked).float(), Layout.of(unpacked)

    def _key(self, item: Item, passages: Passages, control: Control | None) -> KeyedExample:
        """Of a long story, training gets the most promising passage that holds the answer."""
        ranked = rank_passages(passages, item.question, control)
        answer, verdict = _answer_of(item)
        holding = next((each for each in ranked if answer and each.holds(answer)), None)
        if answer and not holding:
            answer, verdict = None, NONE
        passage, read = holding or ranked[0], tuple(ranked[:MAX_PASSAGES])
        windows = {each: each.pack(self._packer) for each in {passage, *read}}[passage]  # all of them must fit
        right = None if item.key is None else passage.options.meanings[item.key]
        return KeyedExample(
            item=item,
            passage=passage,
            ranked=read,
            key=NONE if right is None else right,
            span=_pieces_of(answer, windows[0]),
            verdict=verdict,
            window_count=len(windows),
            story_pieces=int((windows[0].parts == STORY).sum()),
        )

    def _encode(self, ordered: Sequence[Passage], states: StateCache, accelerator: Accelerator) -> None:
        """A story's questions follow one another, so that they share its lowest layers.

        Each process encodes its own share, and then whatever is still missing, as on a machine with its own disk.
        """
        shares = [(accelerator.process_index, accelerator.num_processes)]
        if accelerator.num_processes > 1:
            shares.append((accelerator.local_process_index, local_processes()))
        for place, count in shares:
            own = ordered[len(ordered) * place // count : len(ordered) * (place + 1) // count]
            for each in tqdm(own, "Encoding", unit="question", delay=2, disable=not accelerator.is_main_process):
                states.fill(each.pack(self._packer))
            accelerator.wait_for_everyone()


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
