"""What the networks need of an encoder."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod

from torch import Tensor, nn

from fsr.nn.devices import Precision
from fsr.nn.encoders.files import EncoderFiles
from fsr.nn.encoders.tokenizer import Tokenizer
from fsr.nn.kernel_cache import bound_kernel_cache
from fsr.nn.pieces import Pieces


class Encoder(nn.Module, ABC):
    """Maps piece embeddings to states. Both are (windows, pieces, width)."""

    def __init__(self, network: nn.Module, files: EncoderFiles, precision: Precision) -> None:
        super().__init__()
        self.network = network.requires_grad_(not files.config.frozen)
        self.tokenizer = Tokenizer.load(files)
        self.config = files.config
        self.identity = f"{files.identity}-{precision}"
        self.precision = precision
        self.max_pieces: int = files.hf_config.get("max_position_embeddings", sys.maxsize)
        self.drops_out = not files.config.frozen  # a frozen encoder's states must be the ones in the trainer's cache
        self.eval()
        bound_kernel_cache()

    @property
    @abstractmethod
    def embeddings(self) -> nn.Embedding: ...

    @property
    def width(self) -> int:
        return self.embeddings.embedding_dim

    def train(self, mode: bool = True) -> Encoder:
        return super().train(mode and self.drops_out)

    def read(self, pieces: Pieces, added: Tensor | None = None) -> Tensor:
        """Encode the pieces, and return their states in float32. `added` is summed with their embeddings first."""
        embedded = self.embeddings(pieces.ids)
        states: Tensor = self(embedded if added is None else embedded + added.to(embedded.dtype), pieces)
        return states.float()

    @abstractmethod
    def forward(self, embedded: Tensor, pieces: Pieces) -> Tensor: ...


def linear(weight: Tensor) -> nn.Linear:
    """A layer around a given matrix, without the cost of drawing a random one first."""
    layer = nn.Linear(1, 1, bias=False)
    layer.weight, (layer.out_features, layer.in_features) = nn.Parameter(weight), weight.shape
    return layer
