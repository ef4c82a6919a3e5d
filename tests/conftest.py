"""Shared fixtures. The tiny encoders have random weights and real tokenizers."""

import json
import logging
import os
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import pytest
import torch
from huggingface_hub import HfApi
from hypothesis import settings

from fsr import DownloadError, Reader
from fsr.language import spacy_model
from fsr.language.annotator import Annotator
from fsr.nn import hub
from fsr.nn.encoders.files import ENCODER_FILES
from tests.hub_stand_in import HubHandler, list_encoders
from tests.serving import serve_in_thread
from train.recipe import load_recipe

THREADS = torch.get_num_threads()

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


def find_spacy_model():
    """From conda-forge first where that is at hand, since a CI machine may reach only package registries."""
    with pytest.MonkeyPatch.context() as patch:
        if spacy_model.find_conda():
            patch.setattr(spacy_model, "fetch", Mock(side_effect=DownloadError("conda-forge did not serve the model.")))
        return spacy_model.find_spacy_model()


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep the user's downloads, but none of their settings or training caches."""
    with pytest.MonkeyPatch.context() as patch:
        if isinstance(model := find_spacy_model(), Path):
            patch.setenv("FSR_SPACY_MODEL", str(model))
        patch.setenv("FSR_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("ACCELERATE_USE_CPU", "1")
        for name in {"FSR_DEVICE", "FSR_MODEL", "FSR_MODELS", "FSR_FRAME_PARSER", "FSR_PRECISION"} & set(os.environ):
            patch.delenv(name)
        yield


@pytest.fixture(autouse=True)
def no_stale_log_handlers():
    """A command's handler holds the standard error of the test that ran it."""
    yield
    for name in ("fsr", "train"):
        logging.getLogger(name).handlers.clear()


@pytest.fixture(autouse=True)
def threads_of_a_fresh_process():
    """A trainer run in this process claims every core. Its sums would then round unlike a child process's."""
    if torch.get_num_threads() != THREADS:
        torch.set_num_threads(THREADS)


@pytest.fixture
def stand_in(monkeypatch):
    """The Hub on loopback, to which every upload goes."""
    handler = type("Handler", (HubHandler,), {"repositories": list_encoders()})
    with serve_in_thread(handler) as handler.address:
        monkeypatch.setenv("HF_TOKEN", "hf_stand_in")
        for module in ("train.push", "fsr.cli.deploy"):
            monkeypatch.setattr(f"{module}.HfApi", partial(HfApi, endpoint=handler.address))
        yield handler


def save_tiny(folder, recipe, build):
    from transformers import AutoTokenizer

    encoder = load_recipe(recipe, []).model.encoder
    tokenizer = AutoTokenizer.from_pretrained(
        hub.download(encoder.name, revision=encoder.revision, files=ENCODER_FILES)
    )
    torch.manual_seed(0)
    build(len(tokenizer)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    from transformers import T5Config, T5EncoderModel

    shape = {"d_model": 32, "d_kv": 8, "d_ff": 48, "num_layers": 2, "num_heads": 4, "feed_forward_proj": "gated-gelu"}
    return save_tiny(
        tmp_path_factory.mktemp("t5"), "base", lambda size: T5EncoderModel(T5Config(vocab_size=size, **shape))
    )


@pytest.fixture(scope="session")
def tiny_flan(tmp_path_factory):
    """With a decoder, whose heads together are narrower than its states, as flan-t5-small's are."""
    from transformers import T5Config, T5ForConditionalGeneration

    def build(size):
        shape = {"d_model": 32, "d_kv": 6, "d_ff": 48, "num_layers": 2, "num_heads": 4, "decoder_start_token_id": 0}
        config = T5Config(vocab_size=size, feed_forward_proj="gated-gelu", tie_word_embeddings=False, **shape)
        model = T5ForConditionalGeneration(config)
        model.lm_head.weight = torch.nn.Parameter(torch.randn(size, 32) / 4)
        return model

    return save_tiny(tmp_path_factory.mktemp("flan"), "base", build)


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    from transformers import BertConfig, BertModel

    shape = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 4}
    return save_tiny(
        tmp_path_factory.mktemp("bert"), "frame-parser", lambda size: BertModel(BertConfig(vocab_size=size, **shape))
    )


@pytest.fixture(scope="session")
def annotator():
    return Annotator(torch.device("cpu"))


@pytest.fixture(scope="session")
def reader():
    return Reader.from_pretrained("base")


@pytest.fixture(scope="session")
def questions_file(tmp_path_factory):
    """Twelve questions, some with three options and some with four."""
    animals = ["duck", "cat", "cow", "hen", "goat", "dog"]
    rows = [
        {
            "story": f"{name} bought some bread. Later {name} fed the {animal} in the garden.",
            "question": f"What did {name} feed?",
            "options": [f"the {each}" for each in [animal, "box", "old road", "sky"][:size]],
            "answer": f"the {animal}",
        }
        for name, size in (("Mo", 3), ("Ada", 4))
        for animal in animals
    ]
    path = tmp_path_factory.mktemp("data") / "questions.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    return path
