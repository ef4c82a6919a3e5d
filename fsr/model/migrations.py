"""Tensors from an earlier checkpoint format, as the current one has them."""

from torch import Tensor

from fsr.model.networks import Network
from fsr.nn.adapter import rename_adapters
from fsr.nn.encoders import T5Encoder
from fsr.nn.encoders.t5_stack import StackTensors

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
