"""Tensors from an earlier checkpoint format, as the current one has them."""

import torch
from torch import Tensor

from fsr.model.networks import Network
from fsr.nn.adapter import rename_adapters
from fsr.nn.encoders import T5Encoder
from fsr.nn.encoders.t5_stack import StackTensors

_ENCODER = "encoder.network."
_RENAMED_IN_4 = {
    "span.narrow.0.": "span.narrow.",
    "span.mix.0.": "span.mix.",
    "calibration.support": "calibration.bearing",
}
# Each of these only adds a term, so with zeros an earlier checkpoint scores as it did.
_ADDED_IN_4 = (
    *(f"syntax.{name}." for name in ("labels", "from_head", "own", "subtree")),
    *(f"frames.{name}." for name in ("context", "match", "boundaries")),
    *(f"span.{name}." for name in ("echo", "ends", "shape", "shape_weights", "rerank")),
)


def migrate(tensors: dict[str, Tensor], version: int, network: Network) -> dict[str, Tensor]:
    """`network` is newly built, so its calibration is the identity. Format 5 only adds the optional decoder."""
    steps = (_from_1, _from_2, _from_3)
    for step in steps[max(version, 1) - 1 :]:
        tensors = step(tensors, network)
    return tensors


def _from_1(tensors: dict[str, Tensor], network: Network) -> dict[str, Tensor]:
    """Format 1 had no calibration, and kept a fine-tuned T5 under transformers' names."""
    if isinstance(network.encoder, T5Encoder):
        stack = StackTensors({name: each for name, each in tensors.items() if name.startswith(_ENCODER)}, _ENCODER)
        tensors = {name: each for name, each in tensors.items() if not name.startswith(_ENCODER)}
        tensors |= {f"{_ENCODER}{name}.weight": stack.joined(name) for name in stack}
    return tensors | network.calibration.state_dict(prefix="calibration.")


def _from_2(tensors: dict[str, Tensor], network: Network) -> dict[str, Tensor]:
    return rename_adapters(tensors)


def _from_3(tensors: dict[str, Tensor], network: Network) -> dict[str, Tensor]:
    for old, new in _RENAMED_IN_4.items():
        tensors = {name.replace(old, new): each for name, each in tensors.items()}
    current = network.state_dict()
    added = {name: torch.zeros_like(each) for name, each in current.items() if name.startswith(_ADDED_IN_4)}
    return tensors | added | {name: current[name] for name in ("calibration.unsupported", "calibration.unanswerable")}
