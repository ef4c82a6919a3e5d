"""A frozen encoder's states, one file a window, so that a stopped run loses nothing and no data set is too large."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from fsr.model.batch import Example
from fsr.model.config import ModelConfig
from fsr.model.window_encoder import WindowEncoder
from fsr.nn.encoders import Encoder
from fsr.nn.encoders.t5 import STAND_IN
from fsr.nn.encoders.t5_stack import CROSS_OPTION_DISTANCE
from fsr.nn.pieces import Window
from fsr.paths import cache_folder, digest, write_atomically

ARITHMETIC = 3  # raise it when a change to an encoder's code changes its states


class StateCache:
    """Keyed by the encoder's identity, precision and shared layers, and by all that it reads of a window."""

    def __init__(self, encoder: Encoder, config: ModelConfig) -> None:
        self._reader = WindowEncoder(encoder, config)
        identity = (encoder.identity, self._reader.depth, STAND_IN, CROSS_OPTION_DISTANCE, ARITHMETIC)
        self._folder = cache_folder("states") / digest(repr(identity).encode())

    def __getstate__(self) -> dict[str, Any]:
        """A spawned worker only loads states, so it is not sent the encoder."""
        return {"_folder": self._folder}

    def path(self, window: Window) -> Path:
        content = torch.stack([window.ids, window.parts, window.positions]).numpy().tobytes()
        return self._folder / f"{digest(content)}.safetensors"

    def fill(self, windows: Sequence[Window]) -> None:
        for window in windows:
            if not (path := self.path(window)).exists():
                write_atomically(path, save({"states": self._reader.read(window).half().cpu()}))

    def read(self, window: Window) -> Tensor:
        """(pieces, width) in float16. A window that is not in the cache is encoded first."""
        self.fill([window])
        return load_file(self.path(window))["states"]

    def load(self, examples: Sequence[Example]) -> Tensor:
        """(windows, pieces, width) in float16, padded with zeros."""
        states = [self.read(window) for example in examples for window in example.windows]
        return pad_sequence(states, batch_first=True)
