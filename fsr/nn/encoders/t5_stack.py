"""T5's encoder stack (Raffel et al. 2020), with the projections that share an input joined into one product."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu, relu, rms_norm, scaled_dot_product_attention, silu

from fsr.nn.pieces import FIRST_OPTION, PADDING, Pieces

# The relative distance between any two pieces of different options, so that no option comes first.
CROSS_OPTION_DISTANCE = 16
# A long window attends a few heads at a time. The system would take larger blocks back, and zero them for each layer.
MAX_SCORES = 2_500_000
PROJECTIONS = ("query_key_value", "mix", "expand", "contract")

# Our names for transformers' tensors. Those that get the same name are joined, in this order.
_NAMES = {
    r"shared|embed_tokens": "embeddings",
    r"final_layer_norm": "final_norm",
    r"block\.0\.layer\.0\.SelfAttention\.relative_attention_bias": "distance_bias",
    r"block\.(\d+)\.layer\.0\.layer_norm": r"layers.\1.attention_norm",
    **{rf"block\.(\d+)\.layer\.0\.SelfAttention\.{name}": r"layers.\1.query_key_value" for name in "qkv"},
    r"block\.(\d+)\.layer\.0\.SelfAttention\.o": r"layers.\1.mix",
    r"block\.(\d+)\.layer\.1\.layer_norm": r"layers.\1.feed_forward_norm",
    **{rf"block\.(\d+)\.layer\.1\.DenseReluDense\.{name}": r"layers.\1.expand" for name in ("wi", "wi_0", "wi_1")},
    r"block\.(\d+)\.layer\.1\.DenseReluDense\.wo": r"layers.\1.contract",
}
_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": relu,
    "gelu": gelu,
    "gated-relu": relu,
    "gated-silu": silu,
    "gated-gelu": partial(gelu, approximate="tanh"),
    "gated-erf-gelu": gelu,
}


class StackTensors(dict[str, list[Tensor]]):
    """transformers' encoder tensors under the stack's names. They are joined only when they are asked for."""

    def __init__(self, tensors: Mapping[str, Tensor], prefix: str) -> None:
        super().__init__()
        names = {name: name.removeprefix(prefix).removesuffix(".weight") for name in tensors}
        for pattern, ours in _NAMES.items():
            compiled = re.compile(pattern)
            for name, short in names.items():
                if found := compiled.fullmatch(short):
                    self.setdefault(found.expand(ours), []).append(tensors[name])

    def joined(self, name: str) -> Tensor:
        parts = self[name]
        return parts[0] if len(parts) == 1 or name == "embeddings" else torch.cat(parts)


class Norm(nn.Module):
    def __init__(self, weight: Tensor, hf_config: Mapping[str, Any]) -> None:
        super().__init__()
        self.weight = nn.Parameter(weight)
        self.epsilon: float = hf_config.get("layer_norm_epsilon", 1e-6)

    def forward(self, states: Tensor) -> Tensor:
        if not (states.is_cpu and states.dtype == torch.float32):
            return rms_norm(states, self.weight.shape, self.weight, self.epsilon)
        mean_square = torch.linalg.vector_norm(states, dim=-1, keepdim=True).square() / states.shape[-1]
        return (states * self.weight).mul_((mean_square + self.epsilon).rsqrt())  # half the passes of rms_norm


class Layer(nn.Module):
    def __init__(
        self, hf_config: Mapping[str, Any], tensor: Callable[[str], Tensor], projection: Callable[[str], nn.Module]
    ) -> None:
        super().__init__()
        self.heads: int = hf_config["num_heads"]
        self.dropout: float = hf_config.get("dropout_rate", 0.1)
        self.activation: str = hf_config.get("feed_forward_proj", "relu")
        self.attention_norm = Norm(tensor("attention_norm"), hf_config)
        self.feed_forward_norm = Norm(tensor("feed_forward_norm"), hf_config)
        self.query_key_value, self.mix, self.expand, self.contract = map(projection, PROJECTIONS)

    def forward(self, states: Tensor, bias: Tensor, earlier: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The next states, and the keys and values, (2, windows, heads, pieces, head width).

        `earlier` holds the keys and values of pieces that stand before these. Attention runs in the type of `bias`.
        """
        rate = self.dropout if self.training else 0.0
        projected = self.query_key_value(self.attention_norm(states)).unflatten(-1, (3, self.heads, -1))
        projected = _laid_out(projected.permute(2, 0, 3, 1, 4), bias.dtype)
        own = projected[1:]
        keys, values = own if earlier is None else torch.cat([earlier, own], dim=3)
        attended = attend(projected[0], keys, values, bias, rate)
        states = states + dropout(self.mix(_laid_out(attended.transpose(1, 2), states.dtype).flatten(2)), rate)

        hidden = self.expand(self.feed_forward_norm(states))
        if self.activation.startswith("gated"):
            gate, hidden = hidden.chunk(2, dim=-1)
            gate = _ACTIVATIONS[self.activation](gate)
            hidden = gate * hidden if gate.requires_grad else gate.mul_(hidden)
        else:
            hidden = _ACTIVATIONS[self.activation](hidden)
        return states + dropout(self.contract(dropout(hidden, rate)), rate), own


class Stack(nn.Module):
    """`tensor` and `projection` give a weight and a matrix product by name, in whichever precision."""

    def __init__(
        self, hf_config: Mapping[str, Any], tensor: Callable[[str], Tensor], projection: Callable[[str], nn.Module]
    ) -> None:
        super().__init__()
        self.max_distance: int = hf_config.get("relative_attention_max_distance", 128)
        self.embeddings = nn.Embedding.from_pretrained(tensor("embeddings"))
        self.distance_bias = nn.Embedding.from_pretrained(tensor("distance_bias"))
        self.dropout = nn.Dropout(hf_config.get("dropout_rate", 0.1))
        self.layers = nn.ModuleList(
            Layer(hf_config, partial(_of_layer, tensor, index), partial(_of_layer, projection, index))
            for index in range(hf_config["num_layers"])
        )
        self.final_norm = Norm(tensor("final_norm"), hf_config)

    def position_bias(self, pieces: Pieces, dtype: torch.dtype | None = None) -> Tensor:
        """(windows, heads, pieces, pieces), from the packer's positions, with padding masked."""
        parts, limit = pieces.parts, self.max_distance
        distances = (pieces.positions[:, None, :] - pieces.positions[:, :, None]).clamp(-limit, limit)
        in_option = parts >= FIRST_OPTION
        across = in_option[:, None, :] & in_option[:, :, None] & (parts[:, None, :] != parts[:, :, None])
        by_distance = self.distance_bias(self._buckets(torch.arange(-limit, limit + 1, device=parts.device))).to(dtype)
        table = torch.cat([by_distance, by_distance.new_full((1, by_distance.shape[1]), -torch.inf)]).T.contiguous()
        places = distances.masked_fill(across, CROSS_OPTION_DISTANCE) + limit
        places = places.masked_fill((parts == PADDING)[:, None, :], 2 * limit + 1)
        return table.index_select(1, places.flatten()).unflatten(1, places.shape).transpose(0, 1).contiguous()

    def _buckets(self, distances: Tensor) -> Tensor:
        """Half of the buckets face each way."""
        half = self.distance_bias.num_embeddings // 2
        return half * (distances > 0) + distance_buckets(distances.abs(), half, self.max_distance)


def distance_buckets(sizes: Tensor, count: int, max_distance: int) -> Tensor:
    """Half of the buckets are exact, and the others grow logarithmically."""
    exact = count // 2
    far = exact + ((sizes.clamp(min=1) / exact).log() / math.log(max_distance / exact) * (count - exact)).long()
    return torch.where(sizes < exact, sizes, far.clamp(max=count - 1))


def attend(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor, rate: float) -> Tensor:
    """On a CPU, and at a window's length, two plain products are up to twice as fast as the fused kernel."""
    if not queries.is_cpu:
        return scaled_dot_product_attention(queries, keys, values, attn_mask=bias, dropout_p=rate, scale=1.0)
    bias = bias.expand(*queries.shape[:-1], -1)
    most = max(1, MAX_SCORES // bias[:, 0].numel())
    if queries.shape[1] > most:
        groups = zip(*(each.split(most, dim=1) for each in (queries, keys, values, bias)), strict=True)
        return torch.cat([attend(query, key, value, own, rate) for query, key, value, own in groups], dim=1)
    scores = torch.baddbmm(bias.flatten(0, 1), queries.flatten(0, 1), keys.flatten(0, 1).mT)
    return dropout(_softmax(scores), rate).view(bias.shape) @ values


def _softmax(scores: Tensor) -> Tensor:
    """In bf16 oneDNN's is twice as fast as torch's own, copies included. It has no gradient."""
    if scores.dtype == torch.bfloat16 and not scores.requires_grad and _has_onednn_bfloat16():
        return scores.to_mkldnn().softmax(dim=-1).to_dense()
    return scores.softmax(dim=-1)


@cache
def _has_onednn_bfloat16() -> bool:
    return bool(torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported())


def _laid_out(values: Tensor, dtype: torch.dtype) -> Tensor:
    """Cast and make contiguous in one copy."""
    return values.to(dtype, memory_format=torch.contiguous_format, copy=True)


def _of_layer(find: Callable[[str], Any], index: int, name: str) -> Any:
    return find(f"layers.{index}.{name}")
