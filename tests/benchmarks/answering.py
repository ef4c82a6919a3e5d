"""Measure what the trainer's scores leave out. --stories draws that many at random, with all their questions.

python -m tests.benchmarks.answering agreement|buried|evidence|links mc160.dev.tsv mc500.dev.tsv
python -m tests.benchmarks.answering options|check dev.middle.jsonl.gz
python -m tests.benchmarks.answering score dev-v2.0.json --unanswerable 0.5
python -m tests.benchmarks.answering roberta val/*-questions.csv
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from statistics import fmean, stdev
from unittest.mock import patch

from fsr import Reader
from fsr.answering import single_choice
from fsr.cli.terminal import one_line
from fsr.formats import read_items
from fsr.language.answer_match import answer_words, match_answer
from fsr.worksheets.accuracy import Accuracy
from fsr.worksheets.answer_sheet import answer_items
from fsr.worksheets.checks import dispute_key
from fsr.worksheets.marking import mark
from train.data.answers import locate_answer
from train.reader.evaluation import MarkedAnswer, count_explained, count_withheld, score_by_kind

FILLER_WORDS, LINKS_DRAWN = 3_000, 200


def answer(reader, items):
    return [each.result for each in answer_items(partial(reader.about, unanswerable=reader.unanswerable), items)]


def with_interval(values, scale=1):
    return f"{scale * fmean(values):.3g} ± {scale * 1.96 * stdev(values) / len(values) ** 0.5:.2g}"


def by_story_interval(answers):
    """A story's questions are alike, so the standard error is that of a ratio of sums over stories."""
    marks = defaultdict(list)
    for each in answers:
        marks[each.item.story].append(each.mark.f1 if each.mark else 0)
    mean = fmean(value for own in marks.values() for value in own)
    error = sum((sum(own) - mean * len(own)) ** 2 for own in marks.values()) ** 0.5 / len(answers)
    return f"{100 * mean:.1f} ± {196 * error:.1f}"


def score(reader, items, stories):
    answers = list(map(MarkedAnswer.of, items, answer(reader, items)))
    for name, found in (
        score_by_kind("all", answers) | count_withheld("all", answers) | count_explained("all", answers)
    ).items():
        print(f"{name}: {found}", f"; calibration error {found.calibration_error:.3f}" if hasattr(found, "f1") else "")
    print("F1, with its interval by story:", by_story_interval(answers))
    return answers


def roberta(reader, items, stories):
    """On the verbatim questions, at roberta's stock settings and at the ones that suit these questions best."""
    from tests.benchmarks.peers import roberta_squad2

    verbatim = [each for each in score(reader, items, stories) if locate_answer(each.item)[1] == 1]
    for name, peer, longest in (
        ("stock", roberta_squad2(), 15),
        ("never abstaining", roberta_squad2(may_abstain=False), 60),
    ):
        theirs = [match_answer(peer(each.item, longest), each.item.answers)[1] for each in verbatim]
        lead = [each.mark.f1 - own for each, own in zip(verbatim, theirs, strict=True)]
        print(f"roberta-base-squad2, {name}: F1 {with_interval(theirs, 100)}; ours leads by {with_interval(lead, 100)}")


def agreement(reader, items, stories):
    """The same weights in float32, with no shared layers."""
    plain = Reader.from_pretrained(reader.name, precision="float32")
    plain.unanswerable = reader.unanswerable
    plain.network.config = plain.network.config.model_copy(update={"shared_layers": 0})
    pairs = zip(answer(reader, items), answer(plain, items), strict=True)
    print("The same answer:", Accuracy(sum(fast.answer == slow.answer for fast, slow in pairs), len(items)))


def buried(reader, items, stories):
    def names_in(story):
        found = Counter(re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", story))
        return [name for name, _ in found.most_common() if name not in ("Mr", "Mrs", "Mom", "Dad")]

    def bury(story, same_names):
        generator, filler = random.Random(story), []
        for other in generator.sample([each for each in stories if each != story], len(stories) - 1):
            for theirs, own in zip(names_in(other), names_in(story) if same_names else [], strict=False):
                other = re.sub(rf"\b{theirs}\b", own, other)
            filler += [other] if len(" ".join(filler).split()) < FILLER_WORDS else []
        filler.insert(generator.randrange(len(filler) + 1), story)
        return "\n\n".join(filler)

    for name, same_names in (("Alone", None), ("Buried", False), ("Buried among the same names", True)):
        asked = items if same_names is None else [replace(item, story=bury(item.story, same_names)) for item in items]
        right = sum(result.choice == item.key for item, result in zip(asked, answer(reader, asked), strict=True))
        print(f"{name}: {Accuracy(right, len(items))}", flush=True)


def evidence(reader, items, stories):
    """How far the chosen option's probability falls when one sentence is deleted."""
    falls, generator = defaultdict(list), random.Random(0)
    for item, result in zip(items, answer(reader, items), strict=True):
        if not result.evidence:
            continue
        sentences = [(each.start, each.end) for each in reader.parse(item.story).sentences]
        asked = set(answer_words(f"{item.question.text} {result.answer}"))
        chosen = {
            "Top evidence": (result.evidence[0].start, result.evidence[0].end),
            "Most word overlap": max(
                sentences, key=lambda each: len(asked & set(answer_words(item.story[slice(*each)])))
            ),
            "Random": generator.choice(sentences),
        }
        after = {
            (start, end): reader.about(item.story[:start] + item.story[end:]).ask(item.question)
            for start, end in set(chosen.values())
        }
        for name, sentence in chosen.items():
            falls[name].append(result.confidence - after[sentence].options[result.choice].probability)
    for name, own in falls.items():
        lead = [ours - theirs for ours, theirs in zip(falls["Top evidence"], own, strict=True)]
        print(f"{name}: {with_interval(own)}; the top evidence leads by {with_interval(lead)}")


def links(reader, items, stories):
    """The share of answers that have a link, and a random sample of those links to label."""
    linked = [(item, result) for item, result in zip(items, answer(reader, items), strict=True) if result.frame_paths]
    print("Answers with a link:", Accuracy(len(linked), len(items)))
    for item, result in random.Random(0).sample(linked, min(LINKS_DRAWN, len(linked))):
        link = result.frame_paths[0]
        role = next(role for role in link.roles if role.name == link.role)
        predicate, filler = (one_line(item.story[each.start : each.end]) for each in (link.story, role))
        print(item.id, result.source_text(link), predicate, link.frames[-1], link.role, filler, sep="\t")


def check(reader, items, stories):
    """On sound questions. Each wrong option is also planted as the key in turn."""
    flagged = defaultdict(list)
    for answered in answer_items(reader.about, items, check=True):
        item, kinds = answered.item, {flag.kind for flag in answered.flags or ()}
        for kind in ("disputed key", "two right options", "needs no story"):
            flagged[kind].append(kind in kinds)
        flagged["Any flag"].append(bool(kinds))
        for planted in (replace(item, key=key) for key in range(len(item.question.options)) if key != item.key):
            flags = dispute_key(planted, answered.result, mark(planted, answered.result))
            flagged["Wrong keys caught"].append(any(flags))
    for name, flags in flagged.items():
        print(f"{name}: {Accuracy(sum(flags), len(flags))}")


def options(reader, items, stories):
    """The reader beside its heads alone, and beside prompted flan-t5-large in CTranslate2, on the same questions."""
    from tests.benchmarks.speed import ctranslate2

    grouped, right = [list(own) for _, own in groupby(items, key=lambda item: item.story)], defaultdict(list)
    with ctranslate2() as peer:
        for own in grouped:
            found = {"The reader": [each and each.answer for each in answer(reader, own)]}
            with patch.object(reader.network, "decoder", None), patch(f"{single_choice.__name__}.TIMELINE_WEIGHT", 0):
                found["Its heads alone"] = [each and each.answer for each in answer(reader, own)]
            for name, answers in (found | {"Prompted": peer(own)}).items():
                right[name] += [
                    each == item.question.options[item.key] for each, item in zip(answers, own, strict=True)
                ]
    for name, marks in right.items():
        lead = [ours - theirs for ours, theirs in zip(right["The reader"], marks, strict=True)]
        print(f"{name}: {Accuracy(sum(marks), len(marks))}; the reader leads by {with_interval(lead, 100)}")


if __name__ == "__main__":
    runs = {run.__name__: run for run in (score, options, roberta, agreement, buried, evidence, check, links)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("run", choices=runs)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--model", default="large")
    parser.add_argument("--stories", type=int)
    parser.add_argument("--unanswerable", type=float)
    arguments = parser.parse_args()
    by_story = defaultdict(list)
    for each in (item for path in arguments.files for item in read_items(path)):
        by_story[each.story].append(each)
    drawn = random.Random(0).sample(list(by_story), len(by_story))[: arguments.stories]
    model = Reader.from_pretrained(arguments.model)
    model.name, model.unanswerable = arguments.model, arguments.unanswerable
    runs[arguments.run](model, [item for story in drawn for item in by_story[story]], list(by_story))
