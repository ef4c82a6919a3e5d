"""Prompted flan-t5-large in CTranslate2's int8, the fastest other way that we know to run `large`'s model.

It needs `pip install ".[benchmark]"`. Answering imports no torch, so that its start and its memory are its own.
"""

import shutil
import tempfile
from functools import cache
from pathlib import Path

import ctranslate2
import numpy
import tokenizers

from fsr.paths import cache_folder
from tests.benchmarks import prompts

MAX_ANSWER_PIECES = 32


def converted(source):
    """The folder of an int8 copy of the model in `source`, which is made once and cached."""
    folder = cache_folder("benchmarks") / f"ctranslate2-int8-{source.name}"
    if not folder.is_dir():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            made = Path(scratch) / "model"
            ctranslate2.converters.TransformersConverter(str(source)).convert(str(made), quantization="int8")
            shutil.copy(source / "tokenizer.json", made)
            made.rename(folder)
    return str(folder)


def answer(folder, threads, story, questions, *, in_own_words=False):
    """One story's answers. `questions` are pairs of a text and its options, and all have options or none has.

    An option takes one decoder step, which scores the letters, and is fastest alone. Other answers are decoded
    greedily, and are fastest in one batch.
    """
    translator, tokenizer = _load(folder, threads)

    def translate(texts, **settings):
        pieces = [tokenizer.encode(text).tokens for text in texts]
        return translator.translate_batch(pieces, beam_size=1, max_input_length=0, **settings)

    if all(options for _, options in questions):
        texts = [prompts.with_options(story, *question) for question in questions]
        results = translate(texts, max_batch_size=1, max_decoding_length=1, return_logits_vocab=True)
        letters = [tokenizer.encode(letter).ids[0] for letter in prompts.LETTERS]
        return [
            options[numpy.array(result.logits[0][0])[letters[: len(options)]].argmax()]
            for (_, options), result in zip(questions, results, strict=True)
        ]
    prompt = prompts.in_own_words if in_own_words else prompts.for_span
    results = translate([prompt(story, text) for text, _ in questions], max_decoding_length=MAX_ANSWER_PIECES)
    written = tokenizer.decode_batch([list(map(tokenizer.token_to_id, each.hypotheses[0])) for each in results])
    return [None if text == prompts.NO_ANSWER else text for text in written]


@cache
def _load(folder, threads):
    translator = ctranslate2.Translator(folder, compute_type="int8", intra_threads=threads)
    return translator, tokenizers.Tokenizer.from_file(str(Path(folder) / "tokenizer.json"))
