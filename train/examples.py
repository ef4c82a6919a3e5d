"""From questions to batches."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from accelerate import Accelerator

from fsr.errors import InputError, LimitError
from fsr.model.batch import Batch, Example, collate
from fsr.model.networks import Network
from fsr.model.packing import options_to_read
from fsr.types import Item
from train.annotations import annotate_all
from train.states import StateCache

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class KeyedExample(Example):
    item: Item
    key: int  # among the options as they are read


class Batcher:
    """Prepares examples for networks of one config, and reads cached states where those cannot change."""

    def __init__(self, network: Network) -> None:
        self._packer, self._lexicon, config = network.packer, network.lexicon, network.config
        states_are_fixed = config.encoder.frozen and config.architecture == "ssag-net"
        self.states = StateCache(network.encoder) if states_are_fixed else None

    def prepare(self, items: Sequence[Item], accelerator: Accelerator) -> list[KeyedExample]:
        texts = [[item.story, item.question.text, *options_to_read(item.question.options)] for item in items]
        with accelerator.main_process_first():
            analyses = annotate_all(text for parts in texts for text in parts)
        examples = []
        for item, parts in zip(items, texts, strict=True):
            story, question, *options = parts
            try:
                windows = self._packer.pack(story, question, options)
            except LimitError:
                continue
            assert item.key is not None
            key = options.index(item.question.options[item.key].strip())
            examples.append(KeyedExample(windows, [analyses[text] for text in parts], item, key))
        if not examples:
            raise InputError(f"No question fits in the model's {self._packer.max_pieces} pieces.")
        if left_out := len(items) - len(examples):
            logger.warning("%d of %d questions do not fit in one window, and are left out.", left_out, len(items))
        if self.states is not None:
            self.states.fill([window for example in examples for window in example.windows], accelerator)
        return examples

    def collate(self, examples: Sequence[KeyedExample]) -> Batch:
        windows = [window for example in examples for window in example.windows]
        return replace(
            collate(examples, self._lexicon),
            states=None if self.states is None else self.states.load(windows),
            keys=torch.tensor([example.key for example in examples]),
        )
