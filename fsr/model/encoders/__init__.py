"""Encoders behind one interface: T5's encoder stack, the BERT family, and a bi-LSTM."""

import torch

from fsr.model.config import EncoderConfig
from fsr.model.devices import choose_precision
from fsr.model.encoders.base import Encoder
from fsr.model.encoders.pretrained import Pretrained
from fsr.model.encoders.recurrent import RecurrentEncoder
from fsr.model.encoders.t5 import T5Encoder


def load_encoder(config: EncoderConfig, device: torch.device, precision: str | None = None) -> Encoder:
    """The encoder, whose `config` names the exact commit or folder that it came from."""
    files = Pretrained(config)
    if config.recurrent:
        return RecurrentEncoder(files)
    is_t5 = files.shape.get("model_type") == "t5"
    chosen = choose_precision(device, precision, has_int8=is_t5) if config.frozen else "float32"
    if is_t5:
        return T5Encoder(files, chosen)
    from fsr.model.encoders.bert import BertEncoder  # imports transformers, which takes seconds

    return BertEncoder(files, chosen)
