"""The public data sets by name, and the user's own questions."""

import logging
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from fsr import limits
from fsr.errors import InputError
from fsr.formats import read_items
from fsr.types import Item
from train.data import downloads

QUESTIONS_A_PASSAGE = 5

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Source:
    """What the model card says of the data."""

    name: str
    terms: str


@dataclass(frozen=True)
class Corpus:
    source: Source
    train: list[Item]
    tests: dict[str, list[Item]] = field(default_factory=dict)


@dataclass(frozen=True)
class DataSet:
    """`train` and `tests` are patterns of file names, anywhere under a folder."""

    source: Source
    download: Callable[[], Path]
    train: Sequence[str]
    tests: dict[str, str]


DATA_SETS = {
    "mctest": DataSet(
        Source(
            "MCTest",
            "MCTest (Richardson, Burges and Renshaw, 2013) is under the Microsoft Research License Agreement "
            "(https://mattr1.github.io/mctest/), which allows any purpose and puts derived works under the same "
            "terms. These weights are such a work.",
        ),
        downloads.download_mctest,
        [f"{size}.{split}.tsv" for size in ("mc160", "mc500") for split in ("train", "dev")],
        {"MC160 test": "mc160.test.tsv", "MC500 test": "mc500.test.tsv"},
    ),
    "squad2": DataSet(
        Source("SQuAD 2.0", "SQuAD 2.0 (Rajpurkar, Jia and Liang, 2018) is under CC BY-SA 4.0."),
        downloads.download_squad,
        ["train-v2.0*.json"],
        {"SQuAD 2.0 dev": "dev-v2.0.json"},
    ),
    "fairytaleqa": DataSet(
        Source("FairytaleQA", "FairytaleQA (Xu et al., 2022) is under Apache-2.0."),
        downloads.download_fairytaleqa,
        ["train/*-questions.csv"],
        {"FairytaleQA val": "val/*-questions.csv"},
    ),
    "race": DataSet(
        Source("RACE", "RACE (Lai et al., 2017) is for non-commercial research only, and so are these weights."),
        downloads.download_race,
        ["train.middle.jsonl*", "train.high.jsonl*"],
        {"RACE middle dev": "dev.middle.jsonl*", "RACE high dev": "dev.high.jsonl*"},
    ),
}
OWN_QUESTIONS = Source(
    "own questions", "The questions were supplied by whoever trained these weights, and their terms apply."
)


def load_corpora(names: Sequence[str], data: Path | None) -> list[Corpus]:
    """The named sets from their sites, or those of them that a folder holds, or else the questions of one file."""
    if data is not None and not data.is_dir():
        return [Corpus(OWN_QUESTIONS, read_keyed(data))]
    corpora = []
    for data_set in map(DATA_SETS.__getitem__, names):
        folder = data or data_set.download()
        if not (files := [file for pattern in data_set.train for file in sorted(folder.rglob(pattern))]):
            logger.warning("%s is not in %s, so it is left out.", data_set.source.name, folder)
            continue
        tests = {
            name: [item for file in sorted(folder.rglob(pattern)) for item in read_items(file) if _has_key(item)]
            for name, pattern in data_set.tests.items()
        }
        train = _usable([item for file in files for item in read_items(file)], data_set.source.name)
        corpora.append(Corpus(data_set.source, train, {name: items for name, items in tests.items() if items}))
    if not corpora:
        expected = ", ".join(DATA_SETS[name].train[0] for name in names)
        raise InputError(f"{data} holds none of the recipe's data sets. Their files have names like {expected}.")
    return corpora


def sample_open(items: Sequence[Item], limit: int, generator: random.Random) -> list[Item]:
    """`limit` open questions, a third of them unanswerable if there are so many, and several for each passage."""
    if len(items) <= limit:
        return list(items)
    by_passage = defaultdict(list)
    for item in generator.sample(items, len(items)):
        by_passage[item.story].append(item)
    unanswerable = [item for asked in by_passage.values() for item in asked if not item.answers][: limit // 3]
    # Passages with unanswerable questions come first, so that a passage alone does not tell which kind a question is.
    first = {item.story for item in unanswerable}
    answerable = [
        item
        for story in sorted(by_passage, key=lambda story: story not in first)
        for item in [each for each in by_passage[story] if each.answers][:QUESTIONS_A_PASSAGE]
    ]
    return unanswerable + answerable[: limit - len(unanswerable)]


def assign_folds(stories: Sequence[str], folds: int) -> list[int]:
    """A fold for each entry, the same for equal stories, and the same in every run."""
    distinct = sorted(set(stories))
    if not 2 <= folds <= len(distinct):
        raise InputError(
            f"Cannot split {len(distinct)} stories into {folds} folds. Set folds=0 to skip cross-validation."
        )
    random.Random(0).shuffle(distinct)
    fold_of_story = {story: index % folds for index, story in enumerate(distinct)}
    return [fold_of_story[story] for story in stories]


def _has_key(item: Item) -> bool:
    return (item.key if item.question.options else item.answers) is not None


def _usable(items: Sequence[Item], name: str) -> list[Item]:
    """A public set has a few faulty questions, such as one with an empty option, and nobody can mend them."""
    usable = []
    for item in items:
        with suppress(InputError):
            _check(item)
            usable.append(item)
    if not usable:
        raise InputError(f"No question of {name} has an answer to train on.")
    if len(usable) < len(items):
        logger.warning(
            "%d of %s's questions are faulty or have no key, and are left out.", len(items) - len(usable), name
        )
    return usable


def _check(item: Item) -> None:
    limits.check_item(item)
    if not _has_key(item):
        raise InputError("It has no answer to train on.")


def read_keyed(path: Path) -> list[Item]:
    """A file of the user's own questions, each of which must have its answer."""
    items = read_items(path)
    for number, item in enumerate(items, start=1):
        try:
            if not item.keys:
                _check(item)
        except InputError as error:
            raise InputError(f"{path}, question {number}: {error}") from error
    if not (usable := [item for item in items if not item.keys]):
        raise InputError(f"{path} has no question with a single answer to train on.")
    if several := len(items) - len(usable):
        logger.warning("%d questions of %s have several right options, and are left out.", several, path)
    return usable
