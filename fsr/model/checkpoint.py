"""Save and load a reader's network."""

import logging
import os
from pathlib import Path

import torch

from fsr.language.frame_parser.checkpoint import parser_fingerprint
from fsr.language.lexicon import load_lexicon
from fsr.model.config import ModelConfig
from fsr.model.migrations import migrate
from fsr.model.networks import Network
from fsr.nn.encoders import load_encoder
from fsr.nn.settings import Settings
from fsr.nn.storage import find_folder, own_tensors, read_folder, write_folder

SHIPPED = ("large", "base")

logger = logging.getLogger(__name__)


class CheckpointConfig(Settings):
    model: ModelConfig
    lexicon: str
    frame_parser: str


def default_model() -> str:
    return os.environ.get("FSR_MODEL") or SHIPPED[0]


def find_checkpoint(model: str | os.PathLike[str] | None) -> Path:
    return find_folder(model or default_model(), SHIPPED)


def save_checkpoint(network: Network, folder: Path) -> None:
    config = CheckpointConfig(
        model=network.config, lexicon=network.lexicon.fingerprint, frame_parser=parser_fingerprint()
    )
    write_folder(folder, config, own_tensors(network))


def load_checkpoint(folder: Path, device: torch.device, precision: str | None = None) -> Network:
    config, weights = read_folder(folder, CheckpointConfig)
    precision = "float32" if config.model.adapter_rank else precision  # adapters add to the weights as they are
    network = Network(config.model, load_encoder(config.model.encoder, device, precision), load_lexicon())
    weights.tensors = migrate(weights.tensors, weights.version, network)
    weights.load_into(network)
    if (config.lexicon, config.frame_parser) != (network.lexicon.fingerprint, parser_fingerprint()):
        logger.warning(
            "%s was trained with another lexicon or frame parser, so its answers may differ a little.", folder
        )
    return network.to(device).eval()
