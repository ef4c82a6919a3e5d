"""Any other encoder, such as RoBERTa or ELECTRA, as transformers builds it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from transformers import AutoModel
from transformers.utils import logging as transformers_logging

from fsr.nn.devices import Precision
from fsr.nn.encoders.base import Encoder
from fsr.nn.encoders.files import EncoderFiles
from fsr.nn.pieces import PADDING, Pieces


class TransformersEncoder(Encoder):
    network: Any

    def __init__(self, files: EncoderFiles, precision: Precision) -> None:
        try:
            with _quiet_transformers():
                network, report = AutoModel.from_pretrained(
                    files.folder, dtype=getattr(torch, precision), use_safetensors=True, output_loading_info=True
                )
        except (OSError, ValueError, SafetensorError) as error:
            raise files.fault(error) from error
        if missing := sorted(name for name in report["missing_keys"] if not name.startswith("pooler.")):
            raise files.lacks(missing[0])
        network.pooler = None
        super().__init__(network, files, precision)
        self.max_pieces -= self.max_pieces % 8  # RoBERTa's 514 positions hold 512 pieces

    @property
    def embeddings(self) -> nn.Embedding:
        return self.network.get_input_embeddings()

    def forward(self, embedded: Tensor, pieces: Pieces) -> Tensor:
        inputs = {"inputs_embeds": embedded, "attention_mask": pieces.parts != PADDING}
        if getattr(self.network.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = pieces.segments()
        return self.network(**inputs).last_hidden_state


@contextmanager
def _quiet_transformers() -> Iterator[None]:
    """Hide the report on the pretraining heads that we leave out on purpose."""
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
