"""A folder of weights: config.json, and in model.safetensors the tensors that differ from the encoder's.

Loading is strict and never unpickles.
"""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import ValidationError
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Size, Tensor, nn

from fsr.errors import CheckpointError, DownloadError, first_line
from fsr.nn import hub
from fsr.nn.settings import Settings, describe_invalid
from fsr.paths import ASSETS, write_atomically

FORMAT_VERSION = 5
CONFIG_FILE, WEIGHTS_FILE = "config.json", "model.safetensors"


def find_folder(model: str | os.PathLike[str], shipped: Sequence[str]) -> Path:
    """The folder of a shipped name, a path or a Hub id."""
    if model in shipped:
        return ASSETS / model
    if (folder := Path(model).expanduser()).is_dir():
        return folder
    if isinstance(model, str) and hub.is_repository_id(model):
        try:
            return hub.download(model, revision=None, files=[CONFIG_FILE, WEIGHTS_FILE])
        except DownloadError as error:
            raise DownloadError(f"There is no folder {model}. {error}") from error
    raise CheckpointError(f"There is no model {model}. Give {', '.join(shipped)}, a folder, or a Hub id (USER/NAME).")


def own_tensors(network: nn.Module) -> dict[str, Tensor]:
    """All of a network's state but its frozen parameters, which the encoder's own files hold."""
    frozen = {name for name, tensor in network.named_parameters(remove_duplicate=False) if not tensor.requires_grad}
    return {name: tensor for name, tensor in network.state_dict().items() if name not in frozen}


def write_folder(folder: Path, config: Settings, tensors: dict[str, Tensor]) -> None:
    weights = save({name: tensor.cpu().contiguous() for name, tensor in tensors.items()})
    fields = {
        "format_version": FORMAT_VERSION,
        "weights_sha256": hashlib.sha256(weights).hexdigest(),
        **config.model_dump(mode="json"),
    }
    write_atomically(folder / WEIGHTS_FILE, weights)
    write_atomically(folder / CONFIG_FILE, f"{json.dumps(fields, indent=2)}\n".encode())


def read_folder[Config: Settings](folder: Path, kind: type[Config]) -> tuple[Config, StoredWeights]:
    path = folder / CONFIG_FILE
    try:
        fields = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise CheckpointError(f"{path} is missing or damaged: {first_line(error)}") from error
    version = fields.pop("format_version", None) if isinstance(fields, dict) else None
    if not isinstance(version, int):
        raise CheckpointError(f"{folder} is not an SSAG-Net checkpoint: its {CONFIG_FILE} has no format_version.")
    if version > FORMAT_VERSION:
        raise CheckpointError(
            f"{folder} has the newer format {version}; this release reads {FORMAT_VERSION}. Upgrade ssag-net."
        )
    checksum = fields.pop("weights_sha256", None)
    try:
        config = kind.model_validate(fields)
    except ValidationError as error:
        raise CheckpointError(f"{path} is damaged, or of another kind of model: {describe_invalid(error)}") from error
    return config, StoredWeights(folder / WEIGHTS_FILE, checksum, version)


class StoredWeights:
    """Read before the encoder is, so that a damaged file costs no download."""

    def __init__(self, path: Path, checksum: object, version: int) -> None:
        self.version = version
        self._path = path
        try:
            content = path.read_bytes()
            self.tensors = load(content)
        except (OSError, SafetensorError) as error:
            raise CheckpointError(f"{path} is missing, cut short or damaged: {first_line(error)}") from error
        self._is_intact = hashlib.sha256(content).hexdigest() == checksum

    def load_into(self, network: nn.Module, beside: Mapping[str, Size] | None = None) -> None:
        """`beside` names tensors that the file must hold too, and that the caller uses."""
        found = self.tensors
        expected = {name: tensor.shape for name, tensor in own_tensors(network).items()} | dict(beside or {})
        for name in sorted(found.keys() | expected.keys()):
            if name not in found:
                raise CheckpointError(f"{self._path} lacks the tensor {name}.")
            if name not in expected:
                raise CheckpointError(f"{self._path} has a tensor that its model does not: {name}.")
            if found[name].shape != expected[name]:
                shapes = f"{list(found[name].shape)}, not {list(expected[name])}"
                raise CheckpointError(f"In {self._path}, the tensor {name} has the shape {shapes}.")
        if not self._is_intact:
            raise CheckpointError(f"{self._path} is damaged: its checksum is not the one in {CONFIG_FILE}.")
        network.load_state_dict(found, strict=False)  # only the encoder's own tensors are absent
