"""Save and load a reader's network."""

import logging
import os
from pathlib import Path

import torch

from fsr.language.frame_parser.checkpoint import parser_fingerprint
from fsr.language.lexicon import load_lexicon
from fsr.model.config import ModelConfig, Settings
from fsr.model.devices import encoder_dtype
from fsr.model.encoders import load_encoder
from fsr.model.networks import Network, build_network
from fsr.model.storage import find_folder, own_tensors, read_folder, write_folder

SHIPPED = ("large", "base")

logger = logging.getLogger(__name__)


class CheckpointConfig(Settings):
    model: ModelConfig
    lexicon: str
    frame_parser: str


def find_checkpoint(model: str | os.PathLike[str] | None) -> Path:
    """With no model given, the folder of FSR_MODEL, or else of `large`."""
    return find_folder(model or os.environ.get("FSR_MODEL") or SHIPPED[0], SHIPPED)


def save_checkpoint(network: Network, folder: Path) -> None:
    config = CheckpointConfig(
        model=network.config, lexicon=network.lexicon.fingerprint, frame_parser=parser_fingerprint()
    )
    write_folder(folder, config, own_tensors(network))


def load_checkpoint(folder: Path, device: torch.device) -> Network:
    config, weights = read_folder(folder, CheckpointConfig)
    encoder = load_encoder(config.model.encoder, dtype=encoder_dtype(device, frozen=config.model.encoder.frozen))
    network = build_network(config.model, encoder, load_lexicon())
    weights.load_into(network)
    if (config.lexicon, config.frame_parser) != (network.lexicon.fingerprint, parser_fingerprint()):
        logger.warning(
            "%s was trained with another lexicon or frame parser, so its answers may differ a little.", folder
        )
    return network.to(device).eval()
