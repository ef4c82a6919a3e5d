"""A frozen encoder's states, one file a window, so that a stopped run loses nothing."""

from collections.abc import Sequence
from pathlib import Path

import torch
from accelerate import Accelerator
from safetensors.torch import load_file, save
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from fsr.model.batch import Pieces
from fsr.model.encoders import CROSS_OPTION_DISTANCE, Encoder
from fsr.model.packing import Window
from fsr.paths import cache_folder, digest, write_atomically


class StateCache:
    """Keyed by the encoder's identity and precision, and by all that it reads of a window."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        config = encoder.config
        local_files = [(file.name, file.stat().st_mtime_ns) for file in sorted(Path(config.name).glob("*.*"))]
        identity = (config.name, config.revision, local_files, encoder.embeddings.weight.dtype, CROSS_OPTION_DISTANCE)
        self._folder = cache_folder("states") / digest(repr(identity).encode())

    def path(self, window: Window) -> Path:
        content = torch.stack([window.ids, window.parts, window.positions]).numpy().tobytes()
        return self._folder / f"{digest(content)}.safetensors"

    def fill(self, windows: Sequence[Window], accelerator: Accelerator) -> None:
        mine = windows[accelerator.process_index :: accelerator.num_processes]
        missing = [window for window in mine if not self.path(window).exists()]
        for window in tqdm(
            missing, desc="Encoding", unit="window", disable=not (missing and accelerator.is_main_process)
        ):
            with torch.no_grad():
                states = self._encoder.read(Pieces.pad([window]).to(accelerator.device))
            write_atomically(self.path(window), save({"states": states[0].half().cpu()}))
        accelerator.wait_for_everyone()

    def load(self, windows: Sequence[Window]) -> Tensor:
        """(windows, pieces, width), padded with zeros."""
        return pad_sequence([load_file(self.path(window))["states"] for window in windows], batch_first=True).float()
