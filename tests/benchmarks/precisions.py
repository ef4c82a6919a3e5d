"""Compare the answers of a device, in each precision, with those of float32 on the CPU.

python -m tests.benchmarks.precisions FILE [--model large] [--device cuda] [--precisions float32 bfloat16] [--every 1]
"""

import argparse
from pathlib import Path
from statistics import fmean

from fsr import Reader
from fsr.formats import read_items
from fsr.worksheets.answer_sheet import answer_items
from tests.benchmarks.timing import seconds


def answer(items, model, device, precision):
    reader = Reader.from_pretrained(model, device=device, precision=precision)
    taken, answers = seconds(list, answer_items(reader.about, items))
    print(f"{device}, {precision}: {taken / len(items):.3f} s a question", flush=True)
    return [each.result for each in answers], [reader.parse(story) for story in sorted({each.story for each in items})]


def compare(reference, found):
    pairs = [(a, b) for a, b in zip(reference[0], found[0], strict=True) if a and b]
    same = [(a, b) for a, b in pairs if a.answer == b.answer]
    gaps = [abs(a.confidence - b.confidence) for a, b in same]
    frames = [
        {(place, frame.name, frame.start) for place, parse in enumerate(parses) for frame in parse.frames}
        for _, parses in (reference, found)
    ]
    print(f"  the same answer to {len(same)} of {len(pairs)}, of {len({a.kind for a, _ in pairs})} kinds;", end=" ")
    print(f"confidence differs by {fmean(gaps):.5f} on average, and {max(gaps):.5f} at most;", end=" ")
    print(f"{len(frames[0] & frames[1])} of {len(frames[0] | frames[1])} frames are shared", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--model", default="large")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--precisions", nargs="+", default=["float32", "bfloat16"])
    parser.add_argument("--every", type=int, default=1, help="take every Nth question")
    arguments = parser.parse_args()
    questions = read_items(arguments.file)[:: arguments.every]
    on_cpu = answer(questions, arguments.model, "cpu", "float32")
    for name in arguments.precisions:
        compare(on_cpu, answer(questions, arguments.model, arguments.device, name))
