"""A frozen encoder's states, one file a window, so that a stopped run loses nothing and no data set is too large."""

from collections.abc import Sequence
from pathlib import Path

import torch
from accelerate import Accelerator
from safetensors.torch import load_file, save
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from fsr.model.config import ModelConfig
from fsr.model.encoders import Encoder
from fsr.model.encoders.t5 import STAND_IN
from fsr.model.encoders.t5_stack import CROSS_OPTION_DISTANCE
from fsr.model.packing import STORY, Window
from fsr.model.window_reader import WindowReader
from fsr.paths import cache_folder, digest, write_atomically


class StateCache:
    """Keyed by the encoder's identity, precision and shared layers, and by all that it reads of a window."""

    def __init__(self, encoder: Encoder, config: ModelConfig) -> None:
        self._reader = WindowReader(encoder, config)
        identity = (encoder.identity, self._reader.depth, STAND_IN, CROSS_OPTION_DISTANCE)
        self._folder = cache_folder("states") / digest(repr(identity).encode())

    def path(self, window: Window) -> Path:
        content = torch.stack([window.ids, window.parts, window.positions]).numpy().tobytes()
        return self._folder / f"{digest(content)}.safetensors"

    def fill(self, windows: Sequence[Window], accelerator: Accelerator) -> None:
        """A story's windows follow one another, so that they share its lowest layers."""
        ordered = sorted(windows, key=lambda window: digest(window.ids[window.parts == STORY].numpy().tobytes()))
        first, last = (
            len(ordered) * (accelerator.process_index + step) // accelerator.num_processes for step in (0, 1)
        )
        missing = [window for window in ordered[first:last] if not self.path(window).exists()]
        for window in tqdm(
            missing, desc="Encoding", unit="window", disable=not (missing and accelerator.is_main_process)
        ):
            if not (path := self.path(window)).exists():
                write_atomically(path, save({"states": self._reader.read(window).half().cpu()}))
        accelerator.wait_for_everyone()

    def load(self, windows: Sequence[Window]) -> Tensor:
        """(windows, pieces, width), padded with zeros."""
        return pad_sequence([load_file(self.path(window))["states"] for window in windows], batch_first=True).float()
