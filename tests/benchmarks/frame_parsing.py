"""The frame parser on MCTest's stories: its time beside spaCy's, its coverage, and a sample of its frames to judge.

python tests/benchmarks/frame_parsing.py mc160.dev.tsv mc500.dev.tsv [--sample 200]
"""

import argparse
import random
from collections import Counter
from pathlib import Path
from statistics import fmean, median
from time import perf_counter

import spacy

from fsr.cli.terminal import one_line
from fsr.formats import read_items
from fsr.language.annotator import Annotator
from fsr.language.spacy_model import find_spacy_model
from fsr.language.syntax import load_pipeline, parse_syntax

ROUNDS = 3


def timed(function, argument):
    start = perf_counter()
    function(argument)
    return perf_counter() - start


def report_time(annotator, stories):
    """One story at a time, interleaved: each story's median, then the mean over stories."""
    peers = {"spaCy as it ships": spacy.load(find_spacy_model()), "spaCy without entities": load_pipeline()}
    medians = []
    for story, parse in zip(stories, list(parse_syntax(stories)), strict=True):
        calls = [(annotator.find_frames, [parse]), *((peer, story) for peer in peers.values())]
        rounds = [[timed(*call) for call in calls] for _ in range(ROUNDS)]
        medians.append(map(median, zip(*rounds, strict=True)))
    ours, *theirs = (1000 * fmean(times) for times in zip(*medians, strict=True))
    for name, time in zip(peers, theirs, strict=True):
        print(f"A story takes the frame parser {ours:.0f} ms and {name} {time:.0f} ms: {ours / time:.2f} times")


def report_coverage(analyses):
    counts = Counter()
    for analysis in analyses:
        for word in analysis.words:
            frame = next((frame for frame in analysis.frames if frame.start <= word.start < frame.end), None)
            counts[word.part_of_speech, None if frame is None else frame.inferred] += 1
    for tag in ("NOUN", "VERB"):
        total = sum(counts[tag, kind] for kind in (None, False, True))
        listed, inferred = counts[tag, False] / total, counts[tag, True] / total
        print(f"Of {total:,} {tag.lower()}s, {listed:.1%} get a listed frame and {listed + inferred:.1%} any")


def print_sample(stories, analyses, size):
    frames = [(name, frame) for name, analysis in zip(stories, analyses, strict=True) for frame in analysis.frames]
    for name, frame in random.Random(0).sample(frames, size):
        story = stories[name]
        target = story[frame.start : frame.end]
        context = f"{story[max(0, frame.start - 45) : frame.start]}[{target}]{story[frame.end : frame.end + 35]}"
        print(name, frame.start, one_line(target), frame.name, frame.inferred, one_line(context), sep="\t")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--sample", type=int, help="print this many frames, drawn at random, and measure nothing")
    arguments = parser.parse_args()
    stories = {item.id.rpartition(".")[0]: item.story for path in arguments.files for item in read_items(path)}
    annotator = Annotator()
    analyses = annotator.annotate(list(stories.values()))
    if arguments.sample:
        print_sample(stories, analyses, arguments.sample)
    else:
        report_coverage(analyses)
        report_time(annotator, list(stories.values()))


if __name__ == "__main__":
    main()
