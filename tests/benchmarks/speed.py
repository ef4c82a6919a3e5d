"""Time our readers beside their peers, interleaved story by story. Run it on an idle machine.

python -m tests.benchmarks.speed choice mc500.dev.tsv
python -m tests.benchmarks.speed open dev-v2.0.json
python -m tests.benchmarks.speed start mc500.dev.tsv
"""

import argparse
import random
import subprocess
import sys
import time
from collections import defaultdict
from functools import partial
from itertools import groupby
from pathlib import Path
from statistics import fmean

import torch

from fsr import Reader
from fsr.formats import read_items
from fsr.language.answer_match import match_answer
from fsr.nn.devices import has_bfloat16
from fsr.nn.encoders.files import EncoderFiles
from fsr.nn.encoders.int8 import Int8Linear, quantise
from fsr.worksheets.answer_sheet import answer_items
from tests.benchmarks import peers
from train.recipe import load_recipe

FIRST_ANSWERS = {
    "large": "import fsr; fsr.Reader.from_pretrained('large').ask({story!r}, {question!r}, {options!r})",
    "base": "import fsr; fsr.Reader.from_pretrained('base').ask({story!r}, {question!r}, {options!r})",
    "prompted flan-t5-large": """
import torch, transformers
name = {folder!r}
model = transformers.T5ForConditionalGeneration.from_pretrained(name, dtype=torch.{dtype})
tokenizer = transformers.AutoTokenizer.from_pretrained(name)
inputs = tokenizer({story!r} + {question!r} + str({options!r}), return_tensors="pt")
with torch.inference_mode():
    model(**inputs, decoder_input_ids=torch.zeros(1, 1, dtype=torch.long))
""",
}


def seconds(function, *arguments, **named):
    start = time.perf_counter()
    value = function(*arguments, **named)
    return time.perf_counter() - start, value


def run_python(*arguments):
    """Seconds, and peak memory in GB. A process's peak starts at its parent's, so a small one stands between."""
    measure = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9)"
    )
    return tuple(
        map(float, subprocess.check_output([sys.executable, "-c", measure, sys.executable, *arguments]).split())
    )


def ours(reader):
    """As `fsr answer` does it. A story's parse and shared layers are counted with its first question."""
    return lambda items: (each.result.answer for each in answer_items(reader.about, items))


def one_by_one(peer):
    return partial(map, peer)


def race(readers, stories, slow=()):
    """The `slow` readers answer only two questions, and each ratio is over the questions that both answered."""
    times, scores = defaultdict(dict), defaultdict(list)
    for place, items in enumerate(stories):
        for name, answer in readers.items():
            answers = answer(items)
            for number, item in enumerate(items[: place in (1, 2)] if name in slow else items):
                taken, given = seconds(next, answers)
                if place:  # the first story warms up
                    times[name][place, number] = taken
                    accepted = item.answers if item.key is None else [item.question.options[item.key]]
                    scores[name].append(match_answer(given, accepted)[0])
    our_name, our_times = next(iter(times.items()))
    by_story = {place: fmean(each for (own, _), each in our_times.items() if own == place) for place, _ in our_times}
    for name, own in times.items():
        first = fmean(taken for (_, number), taken in own.items() if number == 0)
        ratio = fmean(own.values()) / fmean(by_story[place] for place, _ in own)
        print(f"{name}: {fmean(own.values()):.3f} s a question, {first:.3f} s the first, {ratio:.2f} times {our_name};")
        print(f"    {sum(scores[name])} of {len(own)} exactly right")
    return sum(our_times.values())


@torch.inference_mode()
def peak_rates():
    """Billions of operations a second, in the best of some products of the feed-forward layer's shape."""
    inputs, weight = torch.randn(512, 1024), torch.randn(5632, 1024)
    halves = inputs.bfloat16(), weight.bfloat16()
    products = {"float32": lambda: inputs @ weight.T, "bfloat16": lambda: halves[0] @ halves[1].T}
    products["int8"] = lambda layer=Int8Linear(*quantise(weight)): layer(inputs)  # noqa: B008
    return {
        name: 2 * len(inputs) * weight.numel() / min(seconds(product)[0] for _ in range(8)) / 1e9
        for name, product in products.items()
    }


def time_choices(stories):
    large = Reader.from_pretrained("large")
    readers = {
        "large": ours(large),
        "base": ours(Reader.from_pretrained("base")),
        "prompted flan-t5-large, float32": one_by_one(peers.prompted_flan(torch.float32)),
        "prompted flan-t5-large, bfloat16": one_by_one(peers.prompted_flan(torch.bfloat16)),
        "four passes of BERT-large": one_by_one(peers.four_passes_of_bert()),
    }
    rows = []
    for layer in large.network.encoder.network.layers:
        layer.register_forward_pre_hook(lambda layer, given: rows.append(given[0].shape[1]))
    list(readers["large"](stories[0]))  # count the pieces that the warm-up adds, which are not timed
    warm_up, rows[:] = sum(rows), []
    total = race(readers, stories, slow=list(readers)[4 if has_bfloat16(torch.device("cpu")) else 3 :])
    peaks, weights_a_layer = peak_rates(), 1024 * (4 * 1024 + 3 * 2816)
    rate = 2 * weights_a_layer * (sum(rows) - warm_up) / total / 1e9
    print("Peak GOP/s:", ", ".join(f"{name} {peak:.0f}" for name, peak in peaks.items()))
    print(f"large, everything included: {rate:.0f}, or {rate / peaks[large.network.encoder.precision]:.0%} of its peak")


def time_open(stories):
    race(
        {"base": ours(Reader.from_pretrained("base")), "roberta-base-squad2": one_by_one(peers.roberta_squad2())},
        stories,
    )


def time_start(stories):
    """From starting Python to the first answer, with warm caches: the best of two."""
    item = stories[0][0]
    dtype = "bfloat16" if has_bfloat16(torch.device("cpu")) else "float32"
    values = {"story": item.story, "question": item.question.text, "options": item.question.options, "dtype": dtype}
    values["folder"] = str(EncoderFiles(load_recipe("large", []).model.encoder).folder)
    commands = {name: ["-c", code.format(**values)] for name, code in FIRST_ANSWERS.items()}
    found = defaultdict(list)
    for name, command in [*commands.items(), ("fsr --help", ["-m", "fsr", "--help"])] * 2:
        found[name].append(run_python(*command))
    for name, runs in found.items():
        print("{}: {:.2f} s, peak {:.2f} GB".format(name, *min(runs)))


if __name__ == "__main__":
    runs = {"choice": time_choices, "open": time_open, "start": time_start}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("run", choices=runs)
    parser.add_argument("file", type=Path)
    parser.add_argument("--stories", type=int, default=6)
    arguments = parser.parse_args()
    grouped = [list(own) for _, own in groupby(read_items(arguments.file), key=lambda item: item.story)]
    runs[arguments.run](random.Random(0).sample(grouped, arguments.stories + 1))
