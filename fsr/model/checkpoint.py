"""Checkpoints: config.json, and in model.safetensors the tensors that differ from the encoder's.

Loading is strict and never unpickles.
"""

from __future__ import annotations

import hashlib
import json
import logging
import os
from pathlib import Path

import torch
from pydantic import ValidationError
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from fsr import hub
from fsr.errors import CheckpointError, first_line
from fsr.language.annotator import FRAME_PARSER
from fsr.language.lexicon import load_lexicon
from fsr.model.config import ModelConfig, Settings, describe_invalid
from fsr.model.devices import frozen_dtype
from fsr.model.encoders import load_encoder
from fsr.model.networks import Network, build_network
from fsr.paths import ASSETS, write_atomically

FORMAT_VERSION = 1
CONFIG_FILE, WEIGHTS_FILE = "config.json", "model.safetensors"
SHIPPED = ("large", "base")

logger = logging.getLogger(__name__)


class CheckpointConfig(Settings):
    format_version: int
    model: ModelConfig
    lexicon: str
    frame_parser: str
    weights_sha256: str


def find_checkpoint(model: str | os.PathLike[str] | None) -> Path:
    """The folder of `large`, `base`, a path or a Hub id. With none given, of FSR_MODEL or else `large`."""
    model = model or os.environ.get("FSR_MODEL") or SHIPPED[0]
    if model in SHIPPED:
        return ASSETS / model
    folder = Path(model).expanduser()
    if folder.is_dir():
        return folder
    if isinstance(model, str) and hub.is_repository_id(model):
        return hub.download(model, revision=None, files=[CONFIG_FILE, WEIGHTS_FILE])
    raise CheckpointError(
        f"There is no model {model}. Give large, base, a checkpoint's folder, or a Hub id (USER/NAME)."
    )


def save_checkpoint(network: Network, folder: Path) -> None:
    weights = save({name: tensor.cpu().contiguous() for name, tensor in _own_tensors(network).items()})
    config = CheckpointConfig(
        format_version=FORMAT_VERSION,
        model=network.config,
        lexicon=network.lexicon.fingerprint,
        frame_parser=FRAME_PARSER,
        weights_sha256=hashlib.sha256(weights).hexdigest(),
    )
    write_atomically(folder / WEIGHTS_FILE, weights)
    write_atomically(folder / CONFIG_FILE, f"{config.model_dump_json(indent=2)}\n".encode())


def load_checkpoint(folder: Path, device: torch.device) -> Network:
    config = read_config(folder)
    try:
        weights = (folder / WEIGHTS_FILE).read_bytes()
        tensors = load(weights)
    except (OSError, SafetensorError) as error:
        raise CheckpointError(
            f"{folder / WEIGHTS_FILE} is missing, cut short or damaged: {first_line(error)}"
        ) from error
    frozen = config.model.encoder.frozen
    encoder = load_encoder(config.model.encoder, dtype=frozen_dtype(device) if frozen else torch.float32)
    network = build_network(config.model, encoder, load_lexicon())
    _check_tensors(tensors, _own_tensors(network), folder)
    if hashlib.sha256(weights).hexdigest() != config.weights_sha256:
        raise CheckpointError(f"{folder / WEIGHTS_FILE} is damaged: its checksum is not the one in {CONFIG_FILE}.")
    if (config.lexicon, config.frame_parser) != (network.lexicon.fingerprint, FRAME_PARSER):
        logger.warning(
            "%s was trained with another lexicon or frame parser, so its answers may differ a little.", folder
        )
    network.load_state_dict(tensors, strict=False)  # only the frozen encoder's are absent: checked above
    return network.to(device).eval()


def _own_tensors(network: Network) -> dict[str, Tensor]:
    frozen = network.config.encoder.frozen
    return {
        name: tensor for name, tensor in network.state_dict().items() if not (frozen and name.startswith("encoder."))
    }


def read_config(folder: Path) -> CheckpointConfig:
    path = folder / CONFIG_FILE
    try:
        fields = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise CheckpointError(f"{path} is missing or damaged: {first_line(error)}") from error
    version = fields.get("format_version") if isinstance(fields, dict) else None
    if not isinstance(version, int):
        raise CheckpointError(f"{folder} is not an SSAG-Net checkpoint: its {CONFIG_FILE} has no format_version.")
    if version > FORMAT_VERSION:
        raise CheckpointError(
            f"{folder} has the newer format {version}; this release reads {FORMAT_VERSION}. Upgrade ssag-net."
        )
    try:
        return CheckpointConfig.model_validate(fields)
    except ValidationError as error:
        raise CheckpointError(f"{path} is damaged: {describe_invalid(error)}") from error


def _check_tensors(found: dict[str, Tensor], expected: dict[str, Tensor], folder: Path) -> None:
    for name in sorted(found.keys() | expected.keys()):
        if name not in found:
            raise CheckpointError(f"{folder} lacks the tensor {name}.")
        if name not in expected:
            raise CheckpointError(f"{folder} has a tensor that its model does not: {name}.")
        if found[name].shape != expected[name].shape:
            shapes = f"{list(found[name].shape)}, not {list(expected[name].shape)}"
            raise CheckpointError(f"In {folder}, the tensor {name} has the shape {shapes}.")
