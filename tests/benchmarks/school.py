"""Score each kind of school question, the worksheet check on planted faults, and the marking.

python -m tests.benchmarks.school [--model large]

The texts, questions and keys are model-labelled. They are a test set: tune on other questions.
"""

import argparse
import gzip
import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from fsr import Reader
from fsr.formats import read_items
from fsr.formats.tasks import without_added_task
from fsr.worksheets.accuracy import Accuracy
from fsr.worksheets.answer_sheet import answer_items

QUESTIONS, MARKING = (Path(__file__).with_name(name) for name in ("school.jsonl.gz", "marking.jsonl"))
FAULTS = {"two right": "two right options", "no story": "needs no story"}


def share(flags):
    return Accuracy(sum(flags), len(flags)) if flags else "none"


def as_typed(item):
    """A file's key can tell the reader that a question is an ordering. Here only the wording may."""
    return replace(item, question=replace(item.question, text=without_added_task(item.question.text)))


def score_kinds(reader, labelled):
    by_kind, (kinds, items) = defaultdict(list), zip(*labelled, strict=True)
    for kind, answered in zip(kinds, answer_items(reader.about, items), strict=True):
        for name in {kind, kind.partition(":")[0]}:
            by_kind[name].append(answered)
    for kind, own in sorted(by_kind.items()):
        print(
            f"{kind}: right {share([each.mark.agrees if each.mark else False for each in own])};",
            f"wrong when sure {share([not each.mark.agrees for each in own if not each.result.unsure])};",
            f"not stated {sum(each.result.status == 'not stated' for each in own)}",
            flush=True,
        )


def score_check(reader, items, flag):
    answers = answer_items(reader.about, items, check=True)
    print(f"{flag}: caught {share([flag in [each.kind for each in answered.flags] for answered in answers])}")


def score_marking(reader):
    rows, session = list(map(json.loads, MARKING.read_text("utf-8").splitlines())), reader.about("...")
    print(
        "Marking:", share([session.agrees(row["question"], row["answer"], row["key"]) == row["agrees"] for row in rows])
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", default="large")
    model = Reader.from_pretrained(parser.parse_args().model)
    kinds = [json.loads(line)["kind"] for line in gzip.decompress(QUESTIONS.read_bytes()).splitlines()]
    pairs = list(zip(kinds, map(as_typed, read_items(QUESTIONS)), strict=True))
    score_kinds(model, [pair for pair in pairs if pair[0] not in FAULTS])
    for fault, flag in FAULTS.items():
        score_check(model, [item for kind, item in pairs if kind == fault], flag)
    score_marking(model)
