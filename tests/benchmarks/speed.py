"""Print the figures of docs/speed.md. Run it on an idle machine, after `pip install ".[test,benchmark]"`.

python -m tests.benchmarks.speed DATA [--only options spans ...] [--stories 12]

DATA has the folders mctest, squad2, fairytaleqa and race, as the trainer's --data does.
"""

import argparse
import os
import random
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import torch

from fsr import Reader
from fsr.formats import read_items
from fsr.language.answer_match import match_answer
from fsr.language.syntax import parse_syntax
from fsr.nn.devices import has_bfloat16
from fsr.nn.encoders.files import EncoderFiles
from fsr.nn.encoders.int8 import Int8Linear, quantise
from fsr.worksheets.answer_sheet import answer_items
from tests.benchmarks import ctranslate2_peer, peers
from tests.benchmarks.timing import run_python, seconds
from train.recipe import load_recipe

PEER = "CTranslate2 int8"
MCTEST, SQUAD = "mctest/mc500.dev.tsv", "squad2/dev-v2.0.json"
FAIRYTALEQA, RACE = "fairytaleqa/questions/val/*.csv", "race/dev.middle.jsonl.gz"
LONG_STORY, LONGEST_STORY = 2_000, 20_000  # words

load_reader = cache(Reader.from_pretrained)


def draw(data, pattern, count, kind=None):
    """`count` stories at random and one more to warm up, each as a list of its items."""
    by_story = defaultdict(list)
    for item in (item for path in sorted(data.glob(pattern)) for item in read_items(path)):
        if kind in (None, item.kind):
            by_story[item.story].append(item)
    if not by_story:
        sys.exit(f"Found no questions in {data / pattern}.")
    return random.Random(0).sample(list(by_story.values()), len(by_story))[: count + 1]


def ours(model, **settings):
    """As `fsr answer` does it, with the parse, second looks and explanations."""
    about = partial(load_reader(model).about, **settings)
    return lambda items: [each.result.answer for each in answer_items(about, items)]


def one_by_one(peer):
    return lambda items: list(map(peer, items))


def peer_setup():
    folder = ctranslate2_peer.converted(EncoderFiles(load_recipe("large", []).model.encoder).folder)
    return folder, torch.get_num_threads()


def as_asked(items):
    return items[0].story, [(item.question.text, item.question.options) for item in items]


@contextmanager
def ctranslate2(**settings):
    """The peer, in a process of its own, where its threads do not meet torch's."""
    call = partial(ctranslate2_peer.answer, *peer_setup(), **settings)
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        yield lambda items: process.submit(call, *as_asked(items)).result()


def race(readers, stories):
    """Readers take turns story by story, in an order that alternates. The first story only warms them up."""
    times, marks = defaultdict(list), defaultdict(list)
    for place, items in enumerate(stories):
        for name, answer in list(readers.items())[:: -1 if place % 2 else 1]:
            taken, answers = seconds(answer, items)
            if place:
                times[name].append(taken)
                keys = [item.answers if item.key is None else [item.question.options[item.key]] for item in items]
                marks[name] += map(match_answer, answers, keys)
    first = next(iter(readers))
    for name in readers:
        exact, f1 = (100 * fmean(column) for column in zip(*marks[name], strict=True))
        print(
            f"  {name}: {sum(times[name]) / len(marks[name]):.3f} s a question, "
            f"{sum(times[name]) / sum(times[first]):.2f} times {first}; "
            f"{exact:.1f}% exact and F1 {f1:.1f} on {len(marks[name])}"
        )


def options(data, count):
    stories, dtype = draw(data, MCTEST, count), torch.bfloat16 if has_bfloat16(torch.device("cpu")) else torch.float32
    with ctranslate2() as peer:
        race({"large": ours("large"), PEER: peer, "base": ours("base")}, stories)
    stock = one_by_one(peers.prompted_flan(dtype))
    race({"large": ours("large"), f"transformers, {dtype}": stock}, stories[:3])


def spans(data, count):
    """Half of SQuAD's questions have no answer, and the reader is told so."""
    stories = draw(data, SQUAD, max(1, count // 3))
    with ctranslate2() as peer:
        race({"large": ours("large", unanswerable=0.5), PEER: peer, "base": ours("base", unanswerable=0.5)}, stories)


def written(data, count):
    """The peer is told that these questions want its own words. The reader has to find that out."""
    stories = draw(data, FAIRYTALEQA, count, kind="implicit")
    with ctranslate2(in_own_words=True) as peer:
        race({"large": ours("large"), PEER: peer}, stories)


def lengths(data, count):
    """MCTest's stories alone, and each buried among others."""
    stories, answer = draw(data, MCTEST, sys.maxsize), ours("large")

    def buried(items):
        generator, texts = random.Random(items[0].story), []
        for other in generator.sample(stories, len(stories)):
            if other is not items and len(" ".join([items[0].story, *texts]).split()) + 100 < LONG_STORY:
                texts.append(other[0].story)
        texts.insert(generator.randrange(len(texts) + 1), items[0].story)
        return answer([replace(item, story="\n\n".join(texts)) for item in items])

    race({"about 200 words": answer, f"about {LONG_STORY:,} words": buried}, stories[: 1 + max(1, count // 2)])


@torch.inference_mode()
def peak(data, count):
    """The int8 operations of whole answers against the time of those answers, and against one large product's rate."""
    inputs, weight, operations, multiply = torch.randn(512, 1024), torch.randn(5632, 1024), [], Int8Linear.forward
    layer, (warm_up, *stories) = Int8Linear(*quantise(weight)), draw(data, MCTEST, max(1, count // 4))
    best = 2 * len(inputs) * weight.numel() / min(seconds(layer, inputs)[0] for _ in range(50)) / 1e9

    def counted(layer, inputs):
        outputs = multiply(layer, inputs)
        operations.append(2 * inputs.shape[-1] * outputs.numel())
        return outputs

    ours("large")(warm_up)
    with patch.object(Int8Linear, "forward", counted):
        taken = sum(seconds(ours("large"), items)[0] for items in stories)
    rate = sum(operations) / taken / 1e9
    print(f"  large: {rate:,.0f} GOP/s, or {rate / best:.0%} of the peak of {best:,.0f}")


def parsing(data, count):
    reader, (warm_up, *stories) = load_reader("large"), [items[0].story for items in draw(data, RACE, 200)]
    reader.parse(warm_up)
    text = " ".join("\n\n".join(stories).split(" ")[:LONGEST_STORY])
    whole, trees = seconds(reader.parse, text)[0], seconds(list, parse_syntax([text]))[0]
    print(f"  {LONGEST_STORY:,} words: {whole:.1f} s; spaCy alone {trees:.1f} s")


def start(data, count):
    """From starting Python to the end of the first answer, with warm caches: the better of two runs."""
    ask = "import fsr; fsr.Reader.from_pretrained({!r}).ask({!r}, {!r}, {!r})".format
    chosen = draw(data, MCTEST, 0)[0][0]
    implicit = [item for items in draw(data, FAIRYTALEQA, 30, kind="implicit") for item in items]
    is_written = (item for item in implicit if load_reader("large").ask(item.story, item.question.text).is_written)
    asked = {"large": ("large", chosen), "base": ("base", chosen), "large, written": ("large", next(is_written, None))}
    commands = {
        name: ["-c", ask(model, item.story, item.question.text, item.question.options)]
        for name, (model, item) in asked.items()
        if item is not None
    }
    given = (*peer_setup(), *as_asked([chosen]))
    commands[PEER] = ["-c", f"from {ctranslate2_peer.__name__} import answer; answer(*{given!r})"]
    commands["fsr --help"] = ["-m", "fsr", "--help"]
    rounds = [[run_python(*command) for command in commands.values()] for _ in range(2)]
    for name, *runs in zip(commands, *rounds, strict=True):
        print("  {}: {:.2f} s, peak {:.2f} GB".format(name, *min(runs)))


def interfaces(data, count):
    for run in ("worksheet", "page", "files"):
        subprocess.run([sys.executable, "-m", "tests.benchmarks.interfaces", run, data / RACE], check=True)


if __name__ == "__main__":
    runs = {run.__name__: run for run in (options, spans, written, lengths, peak, parsing, start, interfaces)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=runs, nargs="+", default=list(runs))
    parser.add_argument("--stories", type=int, default=12, help="for options; the other parts take a share of it")
    arguments = parser.parse_args()
    print(f"{torch.get_num_threads()} threads on {os.cpu_count()} cores")
    for name in arguments.only:
        print(name, flush=True)
        print(f"  ({seconds(runs[name], arguments.data, arguments.stories)[0]:.0f} s)", flush=True)
