"""Matrix products in 8-bit integers, on oneDNN's kernels.

Each piece has a scale of its own. T5's few huge activations then cost only their own piece its precision, and no
piece depends on those that it is batched with.
"""

from typing import Self

import torch
from torch import Tensor, nn

from fsr.nn.kernel_cache import bound_kernel_cache

# Without VNNI a processor adds two products in 16 bits, and 2 * 255 * 63 still fits. So all of them sum exactly.
MAX_WEIGHT = 63
MAX_INPUT, ZERO = 127, 128
USUAL_PIECES = 256
# From here up float32 holds only whole numbers, so adding it rounds a value and leaves that in the lowest byte.
ROUNDER = 2.0**23


def quantise(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Round a weight (outputs, inputs) to integers, and return them with the scale of each output."""
    scales = weight.float().abs().amax(dim=1).clamp(min=1e-12) / MAX_WEIGHT
    return (weight / scales[:, None]).round_().to(torch.int8), scales


class Int8Linear(nn.Module):
    """A linear layer with int8 weights. It runs on the CPU only, and gives no gradients."""

    def __init__(self, integers: Tensor, scales: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        bound_kernel_cache()
        self._packed = torch.ops.onednn.qlinear_prepack(integers, [USUAL_PIECES, integers.shape[1]])
        self._scales, self._bias = scales.clone(), bias
        self._zeros = torch.zeros(len(scales), dtype=torch.long)
        self._offsets = torch.full((integers.shape[1],), ROUNDER + ZERO)  # a scalar here is four times as slow

    def forward(self, inputs: Tensor) -> Tensor:
        largest = torch.maximum(inputs.amax(dim=-1, keepdim=True), inputs.amin(dim=-1, keepdim=True).neg_())
        steps = largest.clamp_(min=1e-12).div_(MAX_INPUT)
        integers = torch.addcmul(self._offsets, inputs, steps.reciprocal()).view(torch.int32).byte()
        outputs: Tensor = torch.ops.onednn.qlinear_pointwise(
            integers, 1.0, ZERO, self._packed, self._scales, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return outputs.mul_(steps) if self._bias is None else torch.addcmul(self._bias, outputs, steps, out=outputs)

    @classmethod
    def joining(cls, *layers: nn.Linear) -> Self:
        """One product in place of some layers that have biases and share an input. Their outputs stand side by side."""
        weight, bias = (torch.cat([getattr(layer, name).detach() for layer in layers]) for name in ("weight", "bias"))
        return cls(*quantise(weight), bias)
