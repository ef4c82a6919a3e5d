"""Encoders behind one interface: T5's encoder stack, BERT, others that transformers builds, and a bi-LSTM."""

import torch

from fsr.nn.devices import choose_precision
from fsr.nn.encoders.base import Encoder
from fsr.nn.encoders.bert import BertEncoder, is_bert
from fsr.nn.encoders.files import EncoderFiles
from fsr.nn.encoders.recurrent import RecurrentEncoder
from fsr.nn.encoders.t5 import T5Encoder
from fsr.nn.settings import EncoderConfig


def load_encoder(config: EncoderConfig, device: torch.device, precision: str | None = None) -> Encoder:
    """Load a pretrained encoder. Its `config` names the exact commit or folder that it came from."""
    files = EncoderFiles(config)
    if config.recurrent:
        return RecurrentEncoder(files)
    is_t5 = files.hf_config.get("model_type") == "t5"
    chosen = choose_precision(device, precision, has_int8=is_t5) if config.frozen else "float32"
    if is_t5:
        return T5Encoder(files, chosen)
    if is_bert(files):
        return BertEncoder(files, chosen)
    from fsr.nn.encoders.auto import TransformersEncoder  # imports transformers, which takes seconds

    return TransformersEncoder(files, chosen)
