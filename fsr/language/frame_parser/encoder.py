"""BERT (Devlin et al. 2019) for the frame parser.

It is written out because importing transformers would double the wait for a first answer, and because sentences can
then pass through the matrix products without padding. The tensors have transformers' names.
"""

from __future__ import annotations

from itertools import chain

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu, scaled_dot_product_attention

from fsr.errors import InputError
from fsr.nn.encoders.base import Encoder, linear
from fsr.nn.encoders.files import EncoderFiles
from fsr.nn.pieces import PADDING, Pieces

_PROJECTIONS = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)
_NORMS = ("attention.output.LayerNorm", "output.LayerNorm")


class SentenceEncoder(Encoder):
    def __init__(self, files: EncoderFiles) -> None:
        hf_config = files.hf_config
        if (hf_config.get("model_type"), hf_config.get("hidden_act"), files.config.frozen) != ("bert", "gelu", True):
            raise InputError("The frame parser needs a frozen encoder with BERT's architecture.")
        tensors = {
            name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): tensor
            for name, tensor in files.tensors.items()
        }
        network = nn.Module()

        def add(name: str) -> nn.Module:
            if f"{name}.weight" not in tensors:
                raise files.lacks(f"{name}.weight")
            weight = tensors[f"{name}.weight"].float()
            module: nn.Module
            if name.endswith("_embeddings"):
                module = nn.Embedding.from_pretrained(weight)
            else:
                module = linear(weight) if weight.dim() == 2 else nn.LayerNorm(len(weight), hf_config["layer_norm_eps"])
                module.weight, module.bias = nn.Parameter(weight), nn.Parameter(tensors[f"{name}.bias"].float())
            parent, (*path, last) = network, name.split(".")
            for step in path:
                if not hasattr(parent, step):
                    parent.add_module(step, nn.Module())
                parent = getattr(parent, step)
            parent.add_module(last, module)
            return module

        first = ("word_embeddings", "position_embeddings", "token_type_embeddings", "LayerNorm")
        self._first = [add(f"embeddings.{name}") for name in first]
        self._layers = [
            [f"encoder.layer.{index}.{name}" for name in (*_PROJECTIONS, *_NORMS)]
            for index in range(hf_config["num_hidden_layers"])
        ]
        for name in chain(*self._layers):
            add(name)
        self._heads, self._dropout = hf_config["num_attention_heads"], hf_config["hidden_dropout_prob"]
        super().__init__(network, files, "float32")

    @property
    def embeddings(self) -> nn.Embedding:
        words = self._first[0]
        assert isinstance(words, nn.Embedding)
        return words

    def train(self, mode: bool = True) -> SentenceEncoder:
        """Its adapters learn, so it does drop out."""
        return nn.Module.train(self, mode)

    def forward(self, embedded: Tensor, pieces: Pieces) -> Tensor:
        is_piece = pieces.parts != PADDING
        places = is_piece.flatten().nonzero()[:, 0]
        rate = self._dropout if self.training else 0.0

        def pad(rows: Tensor) -> Tensor:
            return rows.new_zeros(is_piece.numel(), rows.shape[1]).index_copy(0, places, rows).view_as(embedded)

        _, position, kind, norm = self._first
        positions = pieces.positions[is_piece]
        states = dropout(norm(embedded[is_piece] + position(positions) + kind(torch.zeros_like(positions))), rate)
        for names in self._layers:  # by name, since adapters replace the modules
            *to_heads, mix, expand, contract, attention_norm, output_norm = map(self.network.get_submodule, names)
            query, key, value = (pad(to(states)).unflatten(-1, (self._heads, -1)).transpose(1, 2) for to in to_heads)
            attended = scaled_dot_product_attention(query, key, value, is_piece[:, None, None], dropout_p=rate)
            attended = attended.transpose(1, 2).reshape(-1, self.width).index_select(0, places)
            states = attention_norm(states + dropout(mix(attended), rate))
            states = output_norm(states + dropout(contract(gelu(expand(states))), rate))
        return pad(states)
