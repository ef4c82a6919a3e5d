"""The frame parser on MCTest's stories: its time beside spaCy's, its coverage, and a sample of its frames to judge.

python -m tests.benchmarks.frame_parsing mc160.dev.tsv mc500.dev.tsv [--sample 200]
python -m tests.benchmarks.frame_parsing framenet_v17 --split dev [--split test]    its F1 on FrameNet instead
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
from train.frame_parser.corpus import load_sentences
from train.frame_parser.scores import Scorer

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


def report_scores(annotator, folder, splits):
    """With the parser as it ships, in int8 unless FSR_PRECISION says otherwise."""
    sentences = load_sentences(folder, exemplars_per_unit=0)
    for split in splits:
        for name, f1 in Scorer(annotator.frame_parser, sentences[split]).all().items():
            print(f"{split}, {name}: {f1}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--sample", type=int, help="print this many frames, drawn at random, and measure nothing")
    parser.add_argument("--split", choices=["dev", "test"], action="append", help="score on this part of FrameNet")
    arguments, annotator = parser.parse_args(), Annotator()
    if arguments.split:
        report_scores(annotator, arguments.files[0], arguments.split)
        return
    stories = {item.id.rpartition(".")[0]: item.story for path in arguments.files for item in read_items(path)}
    analyses = annotator.annotate(list(stories.values()))
    if arguments.sample:
        print_sample(stories, analyses, arguments.sample)
    else:
        report_coverage(analyses)
        report_time(annotator, list(stories.values()))


if __name__ == "__main__":
    main()
