"""Tensors from an earlier checkpoint format, as the current one has them."""

from torch import Tensor

from fsr.model.adapter import DOWN, UP
from fsr.model.encoders import T5Encoder
from fsr.model.encoders.t5_stack import StackTensors
from fsr.model.networks import Network

_ENCODER = "encoder.network."


def migrate(tensors: dict[str, Tensor], version: int, network: Network) -> dict[str, Tensor]:
    """Format 1 had no calibration, and kept a fine-tuned T5 under transformers' names."""
    if version > 1:
        return rename_adapters(tensors)
    if isinstance(network.encoder, T5Encoder):
        stack = StackTensors({name: each for name, each in tensors.items() if name.startswith(_ENCODER)}, _ENCODER)
        tensors = {name: each for name, each in tensors.items() if not name.startswith(_ENCODER)}
        tensors |= {f"{_ENCODER}{name}.weight": stack.joined(name) for name in stack}
    return tensors | network.calibration.state_dict(prefix="calibration.")


def rename_adapters(tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    """Formats 1 and 2 did not use PEFT's names."""
    earlier = "parametrizations.weight.0"
    return {name.replace(f"{earlier}.down", DOWN).replace(f"{earlier}.up", UP): each for name, each in tensors.items()}
