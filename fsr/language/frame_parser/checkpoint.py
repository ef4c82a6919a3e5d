"""Save and load the frame parser's network."""

import os
from pathlib import Path

from fsr.language.frame_parser.config import ParserConfig
from fsr.language.frame_parser.network import ParserNetwork
from fsr.language.lexicon import load_lexicon
from fsr.nn.adapter import adapter_shapes, merge_adapters, rename_adapters
from fsr.nn.settings import Settings
from fsr.nn.storage import CONFIG_FILE, find_folder, own_tensors, read_folder, write_folder
from fsr.paths import digest

SHIPPED = "frame-parser"


class ParserCheckpointConfig(Settings):
    frame_parser: ParserConfig


def find_parser() -> Path:
    """The folder of FSR_FRAME_PARSER, or else of the shipped parser."""
    return find_folder(os.environ.get("FSR_FRAME_PARSER") or SHIPPED, [SHIPPED])


def parser_fingerprint() -> str:
    """Covers the weights too, whose checksum is in the config."""
    path = find_parser() / CONFIG_FILE
    return digest(path.read_text(encoding="utf-8").encode()) if path.is_file() else "missing"


def save_parser(network: ParserNetwork, folder: Path) -> None:
    tensors = {name: tensor.half() for name, tensor in own_tensors(network).items()}
    write_folder(folder, ParserCheckpointConfig(frame_parser=network.config), tensors)


def load_parser(folder: Path) -> ParserNetwork:
    """For parsing only: the adapters are merged in."""
    config, weights = read_folder(folder, ParserCheckpointConfig)
    network = ParserNetwork(config.frame_parser, load_lexicon())
    encoder, prefix = network.encoder.network, "encoder.network"
    weights.tensors = rename_adapters(weights.tensors)
    weights.load_into(network, beside=adapter_shapes(encoder, config.frame_parser.adapter_rank, prefix))
    merge_adapters(encoder, weights.tensors, prefix)
    return network.requires_grad_(False).eval()
