"""Flan-T5's decoder, which scores or writes a few pieces from an encoder's states.

Its cross-attention applies the key matrix to the query, and the value matrix to the attended state. For a short answer
that is far less work than projecting every piece of the story.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from fsr.nn.devices import Precision, has_bfloat16
from fsr.nn.encoders.base import linear
from fsr.nn.encoders.files import EncoderFiles
from fsr.nn.encoders.int8 import cached_linears
from fsr.nn.encoders.t5_stack import Norm, distance_buckets

# Our name for each of a layer's matrices, and transformers' names for those that it joins.
_MATRICES = {
    "query_key_value": [f"0.SelfAttention.{name}" for name in "qkv"],
    "mix": ["0.SelfAttention.o"],
    "cross_query": ["1.EncDecAttention.q"],
    "cross_mix": ["1.EncDecAttention.o"],
    "expand": ["2.DenseReluDense.wi_0", "2.DenseReluDense.wi_1"],
    "contract": ["2.DenseReluDense.wo"],
}
_OUTPUT = "lm_head"
ADAPTED = ("mix", "cross_query", "cross_mix")

# Low-rank updates (LoRA) of the ADAPTED matrices, as `adapter_shapes` names them. They are applied beside the weights,
# so that one copy of those, in int8, serves with and without them.
Adapter = Mapping[str, Tensor]


def has_decoder(files: EncoderFiles) -> bool:
    """Whether an encoder's files hold a decoder of Flan-T5's shape too."""
    return files.hf_config.get("feed_forward_proj") == "gated-gelu" and f"{_OUTPUT}.weight" in files.tensors


def adapter_shapes(hf_config: Mapping[str, Any], rank: int) -> dict[str, tuple[int, int, int]]:
    """Each tensor is (layers, outputs, inputs)."""
    layers, width, inner = (
        hf_config["num_decoder_layers"],
        hf_config["d_model"],
        hf_config["num_heads"] * hf_config["d_kv"],
    )
    shapes: dict[str, tuple[int, int, int]] = {}
    for name in ADAPTED:
        inputs, outputs = (width, inner) if name == "cross_query" else (inner, width)
        shapes |= {f"{name}_down": (layers, rank, inputs), f"{name}_up": (layers, outputs, rank)}
    return shapes


class Memory(NamedTuple):
    """What cross-attention reads. A product with `columns` is several times faster than one with a transposed view."""

    states: Tensor  # (windows, pieces, width)
    columns: Tensor  # (windows, width, pieces)
    is_piece: Tensor | None


class StateAttention(nn.Module):
    """Each head's mean of the states under its query. Both are (windows, steps * heads, width)."""

    def forward(self, queries: Tensor, memory: Memory) -> Tensor:
        likeness = queries @ memory.columns
        if memory.is_piece is not None:
            likeness = likeness.masked_fill(~memory.is_piece[:, None], -torch.inf)
        return likeness.softmax(dim=-1) @ memory.states


class Product(nn.Module):
    """A matrix product in its weight's precision, from float32 and back."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.linear = linear(weight)

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = self.linear(inputs.to(self.linear.weight.dtype))
        return outputs.float()


class DecoderLayer(nn.Module):
    def __init__(
        self,
        hf_config: Mapping[str, Any],
        tensor: Callable[[str], Tensor],
        projection: Callable[[str], nn.Module],
        dtype: torch.dtype,
    ) -> None:
        super().__init__()
        self.heads: int = hf_config["num_heads"]
        self.norms = nn.ModuleList(Norm(tensor(f"{part}.layer_norm").float(), hf_config) for part in range(3))
        self.query_key_value, self.mix, self.cross_query, self.cross_mix, self.expand, self.contract = map(
            projection, _MATRICES
        )
        keys, values = (tensor(f"1.EncDecAttention.{name}").to(dtype).unflatten(0, (self.heads, -1)) for name in "kv")
        self.keys, self.values = nn.Parameter(keys.mT.contiguous()), nn.Parameter(values)
        self.attention = StateAttention()

    def forward(
        self, hidden: Tensor, bias: Tensor, memory: Memory, earlier: Tensor | None, adapter: Adapter
    ) -> tuple[Tensor, Tensor]:
        """The next hidden states, and the keys and values of all steps so far. `adapter` is this layer's."""

        def adapted(name: str, inputs: Tensor) -> Tensor:
            outputs: Tensor = getattr(self, name)(inputs)
            return outputs + inputs @ adapter[f"{name}_down"].T @ adapter[f"{name}_up"].T if adapter else outputs

        first, second, third = self.norms
        projected = self.query_key_value(first(hidden)).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        so_far = projected[1:] if earlier is None else torch.cat([earlier, projected[1:]], dim=3)
        attended = (projected[0] @ so_far[0].mT + bias).softmax(dim=-1) @ so_far[1]
        hidden = hidden + adapted("mix", attended.transpose(1, 2).flatten(2))

        windows, steps = hidden.shape[:2]
        queries = adapted("cross_query", second(hidden)).to(self.keys.dtype).view(windows * steps, self.heads, -1)
        queries = (queries.transpose(0, 1) @ self.keys.mT).transpose(0, 1).reshape(windows, steps * self.heads, -1)
        found = self.attention(queries, memory).view(windows * steps, self.heads, -1)
        found = (found.transpose(0, 1) @ self.values.mT).transpose(0, 1).reshape(windows, steps, -1)
        hidden = hidden + adapted("cross_mix", found.float())

        gate, inner = self.expand(third(hidden)).chunk(2, dim=-1)
        return hidden + self.contract(gelu(gate, approximate="tanh") * inner), so_far


class Decoder(nn.Module):
    """It is frozen. In int8 it runs on the CPU only."""

    def __init__(
        self, files: EncoderFiles, precision: Precision, device: torch.device, embeddings: Tensor | None = None
    ) -> None:
        """`embeddings` are those of a loaded encoder, which spare a second copy."""
        super().__init__()
        hf_config = files.hf_config
        layers = [f"decoder.block.{index}.layer." for index in range(hf_config["num_decoder_layers"])]
        parts = {prefix + name: [prefix + each for each in own] for prefix in layers for name, own in _MATRICES.items()}

        def tensor(prefix: str, name: str) -> Tensor:
            return files.read(f"{prefix}{name}.weight")

        def matrix(name: str) -> Tensor:
            return torch.cat([tensor("", each) for each in parts[name]])

        in_int8 = cached_linears(files, "decoder-int8.safetensors", parts, matrix) if precision == "int8" else None

        def projection(prefix: str, name: str) -> nn.Module:
            return in_int8(prefix + name) if in_int8 else Product(matrix(prefix + name).to(self._dtype))

        is_halved = precision == "bfloat16" or (precision == "int8" and has_bfloat16(device))
        self._dtype = torch.bfloat16 if is_halved else torch.float32
        self.start, self.end = hf_config["decoder_start_token_id"], hf_config["eos_token_id"]
        self._max_distance: int = hf_config.get("relative_attention_max_distance", 128)
        self.embeddings = nn.Embedding.from_pretrained(
            files.tensors["shared.weight"] if embeddings is None else embeddings
        )
        self.distance_bias = nn.Embedding.from_pretrained(tensor(layers[0], "0.SelfAttention.relative_attention_bias"))
        self.layers = nn.ModuleList(
            DecoderLayer(hf_config, partial(tensor, prefix), partial(projection, prefix), self._dtype)
            for prefix in layers
        )
        self.final_norm = Norm(tensor("decoder.", "final_layer_norm").float(), hf_config)
        self.output = Product(tensor("", _OUTPUT).to(self._dtype))  # in int8 it would cause nine tenths of the error
        self.requires_grad_(False).to(device)

    def forward(
        self,
        ids: Tensor,
        distances: Tensor,
        states: Tensor,
        *,
        is_piece: Tensor | None = None,
        earlier: Sequence[Tensor] | None = None,
        adapter: Adapter | None = None,
    ) -> tuple[Tensor, list[Tensor]]:
        """The log probabilities of the piece after each step, and each layer's keys and values.

        ids: (windows, steps); states: (windows, pieces, width). distances: (steps, earlier steps + steps), how far back
        each step sees each other one, and negative where it does not see it.
        """
        device = self.embeddings.weight.device
        distances, states = distances.to(device), states.to(device, self._dtype)
        buckets = distance_buckets(distances.clamp(min=0), self.distance_bias.num_embeddings, self._max_distance)
        bias = self.distance_bias(buckets).float().permute(2, 0, 1).masked_fill(distances < 0, -torch.inf)
        hidden, kept = self.embeddings(ids.to(device)).float(), []
        memory = Memory(states, states.mT.contiguous(), is_piece)
        for place, layer in enumerate(self.layers):
            own_adapter = {name: tensor[place] for name, tensor in (adapter or {}).items()}
            hidden, own = layer(hidden, bias, memory, None if earlier is None else earlier[place], own_adapter)
            kept.append(own)
        return self.output(self.final_norm(hidden)).log_softmax(dim=-1), kept

    @torch.inference_mode()
    def score(self, states: Tensor, texts: Sequence[Sequence[int]]) -> list[Tensor]:
        """The log probability of each piece of each text. One pass serves all, as a tree of their prefixes."""
        prefixes = sorted({tuple(text[:length]) for text in texts for length in range(len(text))})
        row = {prefix: place for place, prefix in enumerate(prefixes)}
        distances = torch.full((len(row), len(row)), -1)
        for prefix, place in row.items():
            distances[place, [row[prefix[:length]] for length in range(len(prefix), -1, -1)]] = torch.arange(
                len(prefix) + 1
            )
        ids = torch.tensor([[prefix[-1] if prefix else self.start for prefix in prefixes]])
        found = self(ids, distances, states[None])[0][0].cpu()
        return [found[[row[tuple(text[:length])] for length in range(len(text))], list(text)] for text in texts]

    @torch.inference_mode()
    def write(self, states: Tensor, adapter: Adapter | None = None) -> Iterator[tuple[int, float]]:
        """The likeliest piece at each step and its log probability, up to and including the closing piece."""
        piece, earlier, step = self.start, None, 0
        while piece != self.end:
            distances = torch.arange(step, -1, -1)[None]
            found, earlier = self(torch.tensor([[piece]]), distances, states[None], earlier=earlier, adapter=adapter)
            piece, step = int(found.argmax()), step + 1
            yield piece, float(found.max())
