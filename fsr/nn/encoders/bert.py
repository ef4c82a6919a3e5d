"""BERT (Devlin et al. 2019), for the frame parser and for readers.

It is written out because importing transformers would double the wait for a first answer, and because rows can then
pass through the matrix products without their padding. The tensors have transformers' names.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu, scaled_dot_product_attention

from fsr.nn.devices import Precision
from fsr.nn.encoders.base import Encoder, linear
from fsr.nn.encoders.files import EncoderFiles
from fsr.nn.pieces import PADDING, Pieces

_EMBEDDINGS = (
    "embeddings.word_embeddings",
    "embeddings.position_embeddings",
    "embeddings.token_type_embeddings",
    "embeddings.LayerNorm",
)
_PROJECTIONS = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)
_NORMS = ("attention.output.LayerNorm", "output.LayerNorm")


def is_bert(files: EncoderFiles) -> bool:
    """Whether the files hold the architecture that `BertEncoder` implements."""
    setting = files.hf_config.get
    kind = setting("model_type"), setting("hidden_act", "gelu"), setting("position_embedding_type", "absolute")
    return kind == ("bert", "gelu", "absolute") and not setting("is_decoder")


class BertEncoder(Encoder):
    def __init__(self, files: EncoderFiles, precision: Precision) -> None:
        setting = files.hf_config.get
        layers = [
            [f"encoder.layer.{index}.{name}" for name in (*_PROJECTIONS, *_NORMS)]
            for index in range(setting("num_hidden_layers", 12))
        ]
        super().__init__(_load_modules(files, chain(_EMBEDDINGS, *layers), getattr(torch, precision)), files, precision)
        self._layers = layers
        self._heads: int = setting("num_attention_heads", 12)
        self._dropout: tuple[float, float] = (
            setting("hidden_dropout_prob", 0.1),
            setting("attention_probs_dropout_prob", 0.1),
        )

    @property
    def embeddings(self) -> nn.Embedding:
        return cast(nn.Embedding, self.network.get_submodule(_EMBEDDINGS[0]))

    def forward(self, embedded: Tensor, pieces: Pieces) -> Tensor:
        is_piece = pieces.parts != PADDING
        places = is_piece.flatten().nonzero()[:, 0]
        rate, attention_rate = self._dropout if self.training else (0.0, 0.0)

        def pad(rows: Tensor) -> Tensor:
            return rows.new_zeros(is_piece.numel(), rows.shape[1]).index_copy(0, places, rows).view_as(embedded)

        _, position, segment, norm = map(self.network.get_submodule, _EMBEDDINGS)
        segments = pieces.segments()[is_piece].clamp(max=len(segment.get_parameter("weight")) - 1)
        states = dropout(norm(embedded[is_piece] + position(places % is_piece.shape[1]) + segment(segments)), rate)
        for names in self._layers:  # by name, since adapters replace the modules
            *to_heads, mix, expand, contract, attention_norm, output_norm = map(self.network.get_submodule, names)
            query, key, value = (pad(to(states)).unflatten(-1, (self._heads, -1)).transpose(1, 2) for to in to_heads)
            attended = scaled_dot_product_attention(query, key, value, is_piece[:, None, None], attention_rate)
            attended = attended.transpose(1, 2).reshape(-1, self.width).index_select(0, places)
            states = attention_norm(states + dropout(mix(attended), rate))
            states = output_norm(states + dropout(contract(gelu(expand(states))), rate))
        return pad(states)


def _load_modules(files: EncoderFiles, names: Iterable[str], dtype: torch.dtype) -> nn.Module:
    """Build the named embeddings, projections and norms around their stored tensors, nested as their names say."""
    tensors = {
        name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): tensor
        for name, tensor in files.tensors.items()
    }

    def parameter(name: str) -> nn.Parameter:
        if name not in tensors:
            raise files.lacks(name)
        return nn.Parameter(tensors[name].to(dtype))

    network, epsilon = nn.Module(), files.hf_config.get("layer_norm_eps", 1e-12)
    for name in names:
        weight = parameter(f"{name}.weight")
        module: nn.Module
        if name.endswith("_embeddings"):
            module = nn.Embedding.from_pretrained(weight)
        else:
            module = linear(weight) if weight.dim() == 2 else nn.LayerNorm(len(weight), epsilon)
            module.weight, module.bias = weight, parameter(f"{name}.bias")
        parent, (*path, last) = network, name.split(".")
        for step in path:
            if not hasattr(parent, step):
                parent.add_module(step, nn.Module())
            parent = getattr(parent, step)
        parent.add_module(last, module)
    return network
