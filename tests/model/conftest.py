import pytest
import torch

from fsr.language.lexicon import load_lexicon
from fsr.model.config import ModelConfig
from fsr.model.networks import Network
from fsr.nn.encoders import load_encoder
from fsr.nn.settings import EncoderConfig


@pytest.fixture(scope="session", params=["one-pass", "per-option"])
def network(request, tiny_t5, tiny_bert):
    """Untrained: a tiny T5 with the one-pass packer, or a tiny BERT with a pass for each option."""
    encoder = EncoderConfig(name=str(tiny_t5 if request.param == "one-pass" else tiny_bert))
    torch.manual_seed(0)
    config = ModelConfig(encoder=encoder, packer=request.param, width=16, judges_options=True, open_questions=True)
    return Network(config, load_encoder(encoder, torch.device("cpu")), load_lexicon()).eval()
