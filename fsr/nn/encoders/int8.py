"""Matrix products in 8-bit integers, on oneDNN's kernels.

Each piece has a scale of its own. T5's few huge activations then cost only their own piece its precision, and no
piece depends on those that it is batched with.
"""

import time
import timeit
from collections.abc import Callable, Iterable
from functools import cache
from typing import Self

import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor, nn

from fsr.nn.encoders.files import EncoderFiles
from fsr.nn.kernel_cache import bound_kernel_cache

# Without VNNI a processor adds two products in 16 bits, and 2 * 255 * 63 still fits. So all of them sum exactly.
MAX_WEIGHT = 63
MAX_INPUT, ZERO = 127, 128
USUAL_PIECES = 256
# From here up float32 holds only whole numbers, so adding it rounds a value and leaves that in the lowest byte.
ROUNDER = 2.0**23
SLOWEST_TRIAL = 0.1  # seconds; a real kernel takes a hundredth of that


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
        inputs = inputs.float()  # a coarser step could round a value past 127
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


def cached_linears(
    files: EncoderFiles, cache_name: str, names: Iterable[str], matrix: Callable[[str], Tensor]
) -> Callable[[str], Int8Linear]:
    """A layer for each of the named matrices, which are rounded once and kept in the user's cache."""

    def convert() -> bytes:
        return save({f"{name}.{side}": each for name in names for side, each in enumerate(quantise(matrix(name)))})

    # The layers repack their weights, so mapped ones would be in memory twice.
    stored = files.converted(cache_name, convert, lambda path: safe_open(path, "pt", backend="pread"))
    return lambda name: Int8Linear(stored.get_tensor(f"{name}.0"), stored.get_tensor(f"{name}.1"))


@cache
@torch.inference_mode()
def has_fast_kernels() -> bool:
    """Whether one trial product is exact, and faster than in float32.

    Beyond x86, that depends on the build of torch as well as on the processor. oneDNN falls back without a word on a
    kernel that is a thousand times slower.
    """
    weight = torch.arange(512 * 512, dtype=torch.float32, device="cpu").view(512, 512).sin().sign()
    inputs = weight[:64]
    try:
        layer = Int8Linear(*quantise(weight))
        start = time.thread_time()
        is_exact = torch.allclose(layer(inputs), inputs @ weight.T, atol=1e-2)
    except (RuntimeError, AttributeError):  # this build lacks the operator, or oneDNN refuses the types
        return False
    if not is_exact or time.thread_time() - start > SLOWEST_TRIAL:
        return False
    return _fastest(lambda: layer(inputs)) < _fastest(lambda: inputs @ weight.T)


def _fastest(product: Callable[[], Tensor]) -> float:
    return min(timeit.repeat(product, number=1, repeat=10))
