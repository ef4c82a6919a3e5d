"""Frames for the words and senses that FrameNet does not list, inferred through WordNet.

Each listed unit is tied to the WordNet senses that its frame's other units lie near. A new sense then takes
the frames of the units around it in the hierarchy, the nearest counting most.
"""

from __future__ import annotations

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from fsr.language.lexicon import LexicalUnit

Synset = Any
PARTS_OF_SPEECH = ("n", "v", "a")
MAX_STEPS = 12
COMMON_SENSES = 4  # of a listed word, the senses that may get a frame of their own
# Below this support from its frame's other units, we cannot tell which sense a listed unit is.
MIN_SUPPORT = 0.05


@dataclass(frozen=True)
class Rule:
    up: float  # what remains of a vote after each step from the new sense up to an ancestor
    down: float  # and after each step from there down to a listed unit
    doubt: float  # the votes for no frame at all
    category: float  # the least share of a frame that is named after an ancestor, as Animals is after "animal"


class Inference:
    def __init__(self, wordnet: Any, units: Iterable[LexicalUnit]) -> None:
        self._wordnet = wordnet
        self.senses = cache(self._senses)
        by_frame: dict[str, list[LexicalUnit]] = defaultdict(list)
        for unit in units:
            if unit.part_of_speech in PARTS_OF_SPEECH and self.senses(unit.lemma, unit.part_of_speech):
                by_frame[unit.frame].append(unit)
        self.support = {unit: found for members in by_frame.values() for unit, found in self._support(members)}
        self._votes = cache(self._count_votes)
        self._categories = dict(self._find_categories(by_frame))

    def frames_of_sense(self, sense: Synset, rule: Rule) -> dict[str, float]:
        """Each frame's share of the votes. An ancestor that is full of units leaves little to those above it."""
        shares: dict[str, float] = defaultdict(float)
        remaining = 1.0
        for steps, level in enumerate(_levels(sense)):
            votes = [self._votes(rule.down).get(ancestor, {}) for ancestor in level]
            total = sum(sum(each.values()) for each in votes) + rule.doubt
            for each in votes:
                for frame, vote in each.items():
                    shares[frame] += remaining * rule.up**steps * vote / total
            remaining *= rule.doubt / total
            if remaining < 0.05:
                break
        named = (self._categories[node] for level in _levels(sense) for node in level if node in self._categories)
        if (category := next(named, None)) is not None:
            shares[category] = max(shares[category], rule.category)
        return shares

    def frame_of_word(self, lemma: str, part_of_speech: str, rule: Rule) -> tuple[str | None, float]:
        """The frame with the greatest share over the word's senses, and that share."""
        shares: dict[str, float] = defaultdict(float)
        for sense, frequency in list(self.senses(lemma, part_of_speech).items())[:COMMON_SENSES]:
            for frame, share in self.frames_of_sense(sense, rule).items():
                shares[frame] += frequency * share
        return max(shares.items(), key=lambda pair: pair[1], default=(None, 0.0))

    def unlisted_senses(self, units: Sequence[LexicalUnit]) -> dict[Synset, float]:
        """For one word's units: its senses that none of them stands for, with their frequency."""
        supports = [self.support[unit] for unit in units if unit in self.support]
        if not supports or any(max(support.values()) < MIN_SUPPORT for support in supports):
            return {}
        return {
            sense: frequency
            for sense, frequency in self.senses(units[0].lemma, units[0].part_of_speech).items()
            if all(support[sense] < max(support.values()) / 5 for support in supports)
        }

    def _senses(self, lemma: str, part_of_speech: str) -> dict[Synset, float]:
        """How often the word has each sense: WordNet's counts, smoothed by rank. Proper names are left out."""
        found = [
            each for each in self._wordnet.lemmas(lemma.replace(" ", "_"), part_of_speech) if each.name().islower()
        ]
        counts = {each.synset(): each.count() + 1 / rank for rank, each in enumerate(found, start=1)}
        return {sense: count / sum(counts.values()) for sense, count in counts.items()}

    def _support(self, units: Sequence[LexicalUnit]) -> Iterator[tuple[LexicalUnit, dict[Synset, float]]]:
        """For each unit of one frame, how near each of its senses lies to the frame's other units."""
        reach = {unit: _spread(self.senses(unit.lemma, unit.part_of_speech), 0.5) for unit in units}
        everyone: Counter[Synset] = Counter()
        for own in reach.values():
            everyone.update(own)
        for unit, own in reach.items():
            yield (
                unit,
                {
                    sense: sum(near * (everyone[node] - own[node]) for node, near in _spread({sense: 1}, 0.4).items())
                    for sense in self.senses(unit.lemma, unit.part_of_speech)
                },
            )

    def _find_categories(self, by_frame: dict[str, list[LexicalUnit]]) -> Iterator[tuple[Synset, str]]:
        """The noun senses that name a frame, with a good part of its units below them and not too many others."""
        below = self._votes(1.0)
        for frame, units in by_frame.items():
            for sense in self._wordnet.synsets(frame.lower(), "n"):
                votes = below.get(sense, {})
                if votes.get(frame, 0) >= max(len(units) / 3, sum(votes.values()) / 5):
                    yield sense, frame

    def _count_votes(self, down: float) -> dict[Synset, dict[str, float]]:
        votes: dict[Synset, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for unit, support in self.support.items():
            senses = self.senses(unit.lemma, unit.part_of_speech)
            weights = {sense: frequency**0.5 * support[sense] ** 2 for sense, frequency in senses.items()}
            total = sum(weights.values()) + MIN_SUPPORT**2  # a unit that fits none of its senses votes for little
            for node, weight in _spread(weights, down).items():
                votes[node][unit.frame] += weight / total
        return votes


def recover_hidden_units(
    wordnet: Any, units: Sequence[LexicalUnit], part_of_speech: str, rule: Rule, folds: int = 5
) -> list[tuple[float, bool]]:
    """Hide each word in turn: the share of the frame inferred for it, and whether FrameNet lists it there."""
    units = [unit for unit in units if unit.part_of_speech == part_of_speech]
    outcomes = []
    for fold in range(folds):
        hidden: dict[str, set[str]] = defaultdict(set)
        for unit in units:
            if zlib.crc32(unit.lemma.encode()) % folds == fold:
                hidden[unit.lemma].add(unit.frame)
        inference = Inference(wordnet, [unit for unit in units if unit.lemma not in hidden])
        for lemma, frames in hidden.items():
            frame, share = inference.frame_of_word(lemma, part_of_speech, rule)
            outcomes.append((share, frame in frames))
    return outcomes


@cache
def _levels(sense: Synset) -> list[list[Synset]]:
    """The sense, its parents, theirs, and so on. An adjective's parent is the head of its cluster."""
    levels = [[sense]]
    while len(levels) <= MAX_STEPS:
        parents = {
            parent for node in levels[-1] for parent in (node.similar_tos() if node.pos() == "s" else node.hypernyms())
        }
        if not parents:
            break
        levels.append(sorted(parents))
    return levels


def _spread(weights: dict[Synset, float], decay: float) -> dict[Synset, float]:
    """Each sense's weight, also given to its ancestors, less at each step."""
    spread: dict[Synset, float] = defaultdict(float)
    for sense, weight in weights.items():
        for steps, level in enumerate(_levels(sense)):
            for node in level:
                spread[node] += weight * decay**steps
    return spread
