"""Prompted flan-t5-large in CTranslate2's int8, the fastest other way to run the model that `large` is built on.

It needs `pip install ".[benchmark]"`. This module imports no torch, so that its start and its memory are its own.
"""

import shutil
import tempfile
from functools import cache
from pathlib import Path

import ctranslate2
import tokenizers

from fsr.paths import cache_folder

LETTERS = "ABCDEFGH"
MAX_ANSWER_PIECES = 32
PROMPTS = {
    "options": "{story}\nQuestion: {question}\n{options}\nAnswer:",
    "spans": '{story}\n{question} (If the question is unanswerable, say "unanswerable")',
    "written": "{story}\nAnswer in your own words, in a few words: {question}",
}


def converted(source):
    """The folder of the int8 copy of the model in `source`, which is made once and cached."""
    folder = cache_folder("benchmarks") / f"ctranslate2-int8-{source.name}"
    if not folder.is_dir():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            made = Path(scratch) / "model"
            ctranslate2.converters.TransformersConverter(str(source)).convert(str(made), quantization="int8")
            shutil.copy(source / "tokenizer.json", made)
            made.rename(folder)
    return folder


@cache
def load(folder, threads):
    translator = ctranslate2.Translator(str(folder), compute_type="int8", intra_threads=threads)
    return translator, tokenizers.Tokenizer.from_file(str(Path(folder) / "tokenizer.json"))


def answer(folder, threads, kind, story, questions, *, batch_size=1):
    """`questions` are pairs of a text and its options. Decoding is greedy, and an option takes one step: its letter."""
    translator, tokenizer = load(folder, threads)
    prompts = [
        PROMPTS[kind].format(
            story=story, question=text, options="\n".join(map("({}) {}".format, LETTERS, options))
        )
        for text, options in questions
    ]
    results = translator.translate_batch(
        [tokenizer.encode(prompt).tokens for prompt in prompts],
        max_batch_size=batch_size,
        beam_size=1,
        max_input_length=0,
        max_decoding_length=1 if kind == "options" else MAX_ANSWER_PIECES,
        target_prefix=None,
    )
    texts = [tokenizer.decode([tokenizer.token_to_id(piece) for piece in each.hypotheses[0]]) for each in results]
    return texts
