"""BERT (Devlin et al. 2019), for the frame parser and for readers.

It is written out because importing transformers would double the wait for a first answer, and because rows can then
pass through the matrix products without their padding. The tensors have transformers' names.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, groupby
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu, scaled_dot_product_attention

from fsr.nn.devices import Precision
from fsr.nn.encoders.base import Encoder, linear
from fsr.nn.encoders.files import EncoderFiles
from fsr.nn.encoders.int8 import Int8Linear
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
        self._int8_layers: list[list[nn.Module]] = []
        self._heads: int = setting("num_attention_heads", 12)
        self._dropout: tuple[float, float] = (
            setting("hidden_dropout_prob", 0.1),
            setting("attention_probs_dropout_prob", 0.1),
        )

    @property
    def embeddings(self) -> nn.Embedding:
        return cast(nn.Embedding, self.network.get_submodule(_EMBEDDINGS[0]))

    def quantise(self) -> None:
        """Put the layers' matrices into int8, once any adapters are merged. The float32 ones are let go."""
        for names in self._layers:
            query, key, value, *others = (cast(nn.Linear, self._take(name)) for name in names[: len(_PROJECTIONS)])
            products = [Int8Linear.joining(query, key, value), *map(Int8Linear.joining, others)]
            self._int8_layers.append([*products, *map(self.network.get_submodule, names[len(_PROJECTIONS) :])])
        self.identity += "-int8"
        self.precision = "int8"

    def forward(self, embedded: Tensor, pieces: Pieces) -> Tensor:
        is_piece = pieces.parts != PADDING
        places = is_piece.flatten().nonzero()[:, 0]
        rate, attention_rate = self._dropout if self.training else (0.0, 0.0)
        runs = [(len(list(run)), length) for length, run in groupby(is_piece.sum(dim=1).tolist())]

        def pad(rows: Tensor) -> Tensor:
            padded = rows.new_zeros(is_piece.numel(), rows.shape[1]).index_copy_(0, places, rows)
            return padded.unflatten(0, is_piece.shape)

        def attend(projected: Tensor) -> Tensor:
            if self.precision != "int8":
                return self._attend(pad(projected), is_piece[:, None, None], attention_rate).index_select(0, places)
            # Padding would change the last bit of a sum, and rounding to int8 would magnify that. So windows attend
            # in runs of one length, and each gets the same states in any company.
            by_run = zip(projected.split([count * length for count, length in runs]), runs, strict=True)
            return torch.cat([self._attend(rows.unflatten(0, run), None, 0.0) for rows, run in by_run])

        _, position, segment, norm = map(self.network.get_submodule, _EMBEDDINGS)
        segments = pieces.segments()[is_piece].clamp(max=len(segment.get_parameter("weight")) - 1)
        states = dropout(norm(embedded[is_piece] + position(places % is_piece.shape[1]) + segment(segments)), rate)
        for index in range(len(self._layers)):
            project, mix, expand, contract, attention_norm, output_norm = self._steps(index)
            states = attention_norm(states + dropout(mix(attend(project(states))), rate))
            states = output_norm(states + dropout(contract(gelu(expand(states))), rate))
        return pad(states)

    def _attend(self, projected: Tensor, mask: Tensor | None, rate: float) -> Tensor:
        """(windows * pieces, width), from the queries, keys and values side by side, (windows, pieces, 3 * width)."""
        query, key, value = projected.unflatten(-1, (3, self._heads, -1)).permute(2, 0, 3, 1, 4).unbind()
        attended = scaled_dot_product_attention(query, key, value, mask, rate)
        return attended.transpose(1, 2).reshape(-1, projected.shape[-1] // 3)

    def _steps(self, index: int) -> Sequence[Callable[[Tensor], Tensor]]:
        """A layer's four products and two norms. They are found by name, since adapters replace the modules."""
        if self._int8_layers:
            return self._int8_layers[index]
        query, key, value, *others = map(self.network.get_submodule, self._layers[index])
        return [lambda states: torch.cat([query(states), key(states), value(states)], dim=-1), *others]

    def _take(self, name: str) -> nn.Module:
        module = self.network.get_submodule(name)
        self.network.set_submodule(name, nn.Identity())
        return module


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
