"""Pretrained encoders behind one interface: T5's encoder stack, and the BERT family."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedTokenizerBase, T5EncoderModel
from transformers.utils import logging as transformers_logging

from fsr import hub
from fsr.errors import CheckpointError, first_line
from fsr.model.batch import Pieces
from fsr.model.config import EncoderConfig
from fsr.model.packing import FIRST_OPTION, PADDING, QUESTION

ENCODER_FILES = [
    "config.json",
    "model*.safetensors*",
    "tokenizer*",
    "special*",
    "spiece.model",
    "vocab.*",
    "merges.txt",
]
# The relative distance between any two pieces of different options, so that no option comes first.
CROSS_OPTION_DISTANCE = 16


class Encoder(nn.Module, ABC):
    """Maps piece embeddings to states. Both are (windows, pieces, width)."""

    def __init__(self, network: Any, tokenizer: PreTrainedTokenizerBase, config: EncoderConfig) -> None:
        super().__init__()
        self.network = network.requires_grad_(not config.frozen)
        self.tokenizer = tokenizer
        self.config = config
        self.width: int = network.config.hidden_size
        self.max_pieces: int = getattr(network.config, "max_position_embeddings", sys.maxsize)

    @property
    def embeddings(self) -> nn.Embedding:
        return self.network.get_input_embeddings()

    def train(self, mode: bool = True) -> Encoder:
        """A frozen encoder never drops out, so that its states are the ones in the cache."""
        return super().train(mode and not self.config.frozen)

    def read(self, pieces: Pieces, added: Tensor | None = None) -> Tensor:
        """The states in float32. `added` joins the embeddings first."""
        embedded = self.embeddings(pieces.ids)
        states: Tensor = self(embedded if added is None else embedded + added.to(embedded.dtype), pieces)
        return states.float()

    @abstractmethod
    def forward(self, embedded: Tensor, pieces: Pieces) -> Tensor: ...


class T5Encoder(Encoder):
    """Runs transformers' own blocks with a position bias built from the packer's positions."""

    def forward(self, embedded: Tensor, pieces: Pieces) -> Tensor:
        bias = self._position_bias(pieces)
        states: Tensor = self.network.dropout(embedded)
        for block in self.network.block:
            states = block(states, position_bias=bias)[0]
        return self.network.dropout(self.network.final_layer_norm(states))

    def _position_bias(self, pieces: Pieces) -> Tensor:
        """(windows, heads, pieces, pieces), with padding masked."""
        attention = self.network.block[0].layer[0].SelfAttention
        distances = pieces.positions[:, None, :] - pieces.positions[:, :, None]
        in_option = pieces.parts >= FIRST_OPTION
        across = in_option[:, None, :] & in_option[:, :, None] & (pieces.parts[:, None, :] != pieces.parts[:, :, None])
        buckets = attention._relative_position_bucket(
            distances.masked_fill(across, CROSS_OPTION_DISTANCE),
            num_buckets=attention.relative_attention_num_buckets,
            max_distance=attention.relative_attention_max_distance,
        )
        bias: Tensor = attention.relative_attention_bias(buckets).permute(0, 3, 1, 2).contiguous()
        return bias.masked_fill((pieces.parts == PADDING)[:, None, None, :], -torch.inf)


class BertEncoder(Encoder):
    def forward(self, embedded: Tensor, pieces: Pieces) -> Tensor:
        inputs = {"inputs_embeds": embedded, "attention_mask": pieces.parts != PADDING}
        if getattr(self.network.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = ((pieces.parts >= QUESTION).cumsum(dim=1) > 0).long()
        return self.network(**inputs).last_hidden_state


def load_encoder(config: EncoderConfig, *, dtype: torch.dtype = torch.float32) -> Encoder:
    """The encoder, whose `config` names the exact commit or folder that it came from."""
    if Path(config.name).is_dir():
        folder = Path(config.name).resolve()
        config = config.model_copy(update={"name": str(folder)})
    else:
        folder = hub.download(config.name, revision=config.revision, files=ENCODER_FILES)
        config = config.model_copy(update={"revision": folder.name})
    try:
        with _quiet_transformers():
            tokenizer = AutoTokenizer.from_pretrained(folder)
            is_t5 = AutoConfig.from_pretrained(folder).model_type == "t5"
            loader: Any = T5EncoderModel if is_t5 else AutoModel
            network, report = loader.from_pretrained(
                folder, dtype=dtype, use_safetensors=True, output_loading_info=True
            )
    except (OSError, ValueError) as error:
        raise CheckpointError(f"Could not load the encoder {config.name}: {first_line(error)}") from error
    if missing := sorted(name for name in report["missing_keys"] if not name.startswith("pooler.")):
        raise CheckpointError(f"The encoder {config.name} lacks the tensor {missing[0]}.")
    if not is_t5:
        network.pooler = None
        return BertEncoder(network, tokenizer, config).eval()
    if network.config.dense_act_fn == "gelu_new":  # the same function, in one kernel instead of eight
        for block in network.encoder.block:
            block.layer[-1].DenseReluDense.act = nn.GELU(approximate="tanh")
    return T5Encoder(network.encoder, tokenizer, config).eval()


@contextmanager
def _quiet_transformers() -> Iterator[None]:
    """Hide the report on the decoder tensors that we leave out on purpose."""
    verbosity = transformers_logging.get_verbosity()
    transformers_logging.set_verbosity_error()
    previous_hook = transformers_logging.set_tqdm_hook(
        lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": True})
    )
    try:
        yield
    finally:
        transformers_logging.set_verbosity(verbosity)
        transformers_logging.set_tqdm_hook(previous_hook)
