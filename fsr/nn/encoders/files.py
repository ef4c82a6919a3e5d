"""A pretrained encoder's files, read without transformers, whose import takes longer than an answer."""

import json
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from torch import Tensor

from fsr.errors import CheckpointError, first_line
from fsr.nn import hub
from fsr.nn.settings import EncoderConfig
from fsr.paths import cache_fault, cache_folder, digest, write_atomically

ENCODER_FILES = [
    "config.json",
    "model*.safetensors*",
    "tokenizer*",
    "special*",
    "spiece.model",
    "vocab.*",
    "merges.txt",
]


class EncoderFiles:
    """Finds or downloads an encoder's files. `config` then names the exact commit or folder that they came from."""

    def __init__(self, config: EncoderConfig) -> None:
        if Path(config.name).is_dir():
            self.folder = Path(config.name).resolve()
            self.config = config.model_copy(update={"name": str(self.folder)})
            files = [(file.name, file.stat().st_mtime_ns) for file in sorted(self.folder.glob("*.*"))]
            self._remedy = "Check that the files in that folder are all there, and whole."
        else:
            self.folder = hub.download(config.name, revision=config.revision, files=ENCODER_FILES)
            self.config = config.model_copy(update={"revision": self.folder.name})
            files = []
            # The snapshot only links to the files, so the whole repository's folder has to go.
            self._remedy = f"If a file is damaged, delete {self.folder.parents[1]} and it is downloaded again."
        self.identity = digest(repr((self.config.name, self.config.revision, files)).encode())
        try:
            self.hf_config: dict[str, Any] = json.loads((self.folder / "config.json").read_bytes())
        except (OSError, ValueError) as error:
            raise self.fault(error) from error

    @cached_property
    def tensors(self) -> dict[str, Tensor]:
        """The weights by name. They are memory-mapped, so only those that are used take memory."""
        return {name: file.get_tensor(name) for name, file in self._open("mmap").items()}

    def read(self, name: str) -> Tensor:
        """A copy of a weight that is to be converted. Mapped, it would stay in memory beside the result."""
        if name not in self._unmapped:
            raise self.lacks(name)
        return self._unmapped[name].get_tensor(name)

    def converted(self, name: str, convert: Callable[[], bytes], load: Callable[[Path], Any]) -> Any:
        """Load `name` from the user's cache, after making it with `convert` if it is missing or damaged."""
        path = cache_folder("encoders") / self.identity / name
        try:
            return load(path)
        except (OSError, ValueError, SafetensorError):
            content = convert()
        try:
            write_atomically(path, content)
        except OSError as error:
            raise cache_fault(path, error) from error
        return load(path)

    def fault(self, error: Exception) -> CheckpointError:
        """The error for files that a library could not read."""
        return CheckpointError(f"Could not load the encoder {self.config.name} ({first_line(error)}). {self._remedy}")

    def lacks(self, tensor: str) -> CheckpointError:
        return CheckpointError(f"The encoder {self.config.name} lacks the tensor {tensor}. {self._remedy}")

    @cached_property
    def _unmapped(self) -> dict[str, safe_open]:
        return self._open("pread")

    def _open(self, backend: str) -> dict[str, safe_open]:
        """The file that holds each weight."""
        try:
            files = [safe_open(path, "pt", backend=backend) for path in sorted(self.folder.glob("model*.safetensors"))]
        except (OSError, SafetensorError) as error:
            raise self.fault(error) from error
        return {name: file for file in files for name in file.keys()}  # noqa: SIM118
