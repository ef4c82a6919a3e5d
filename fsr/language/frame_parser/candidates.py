"""The words that could be targets: matches with the lexicon, multiword units and split particle verbs included."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import contains

from fsr.language.lexicon import Lexicon
from fsr.types import Word

# FrameNet's parts of speech for each of spaCy's.
_PARTS_OF_SPEECH = {
    "NOUN": ("n",),
    "PROPN": ("n",),
    "VERB": ("v",),
    "AUX": ("v",),
    "ADJ": ("a",),
    "ADV": ("adv",),
    "ADP": ("prep",),
    "NUM": ("num", "n"),
    "DET": ("art", "a"),
    "PRON": ("pron", "n"),
    "SCONJ": ("scon", "c", "prep"),
    "INTJ": ("intj",),
}
# Tried on a word that is not listed as it stands: endings that a wrong tag leaves in its lemma, and British spelling.
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=...)(s|ed|ing|est|er)$", ""),
        (r"(?<=...)(ed|ing)$", "e"),
        (r"(?<=..)(.)\1(ed|ing)$", r"\1"),
        (r"(?<=...)is(e|ation)", r"iz\1"),
        (r"(?<=...)our", "or"),
        (r"(?<=...)ence$", "ense"),
    )
]
_WORD = re.compile(r"'s\b|[^\s_'-]+|-")  # as spaCy would cut a unit's name
MAX_PARTICLE_DISTANCE = 6


@dataclass(frozen=True)
class Candidate:
    """`words` index the sentence, and the rest the lexicon's units.

    Listed units of any part of speech stay in, since the tagger errs; `agrees` says which have the word's.
    `is_predicate` holds where the tree leaves no doubt that it is one: a passive, or a verb with its particle.
    """

    words: tuple[int, ...]
    listed: tuple[int, ...] = ()
    agrees: tuple[bool, ...] = ()
    inferred: tuple[int, ...] = ()
    is_predicate: bool = False


class CandidateFinder:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        # Each unit's index and further words, by its first word and then by its second, or None.
        self._units: dict[str, dict[str | None, list[tuple[int, list[str]]]]] = defaultdict(dict)
        self._listed: set[str] = set()  # the first words of listed units
        for index, unit in enumerate(lexicon.units):
            first, *rest = _WORD.findall(unit.lemma.lower())
            self._units[first].setdefault(rest[0] if rest else None, []).append((index, rest[1:]))
            if not unit.inferred:
                self._listed.add(first)

    def find(self, words: Sequence[Word]) -> dict[tuple[int, ...], Candidate]:
        matches: dict[tuple[int, ...], list[int]] = defaultdict(list)
        forms = [list(dict.fromkeys((word.lemma, word.text.lower()))) for word in words]
        for start in range(len(words)):
            for form in forms[start] if self._listed.intersection(forms[start]) else _respell(*forms[start]):
                if form in self._units:
                    for places, unit in self._match(self._units[form], words, forms, start):
                        matches[places].append(unit)
        found = {places: self._candidate(words, places, units) for places, units in matches.items()}
        return {places: each for places, each in found.items() if each.listed or each.inferred}

    @staticmethod
    def _match(
        by_second: dict[str | None, list[tuple[int, list[str]]]],
        words: Sequence[Word],
        forms: Sequence[Sequence[str]],
        start: int,
    ) -> Iterator[tuple[tuple[int, ...], int]]:
        yield from (((start,), unit) for unit, _ in by_second.get(None, ()))
        for second in forms[start + 1] if start + 1 < len(words) else ():
            for unit, rest in by_second.get(second, ()):
                end = start + 2 + len(rest)
                if end <= len(words) and all(map(contains, forms[start + 2 : end], rest)):
                    yield tuple(range(start, end)), unit
        for place, word in enumerate(words[start + 2 : start + 1 + MAX_PARTICLE_DISTANCE], start=start + 2):
            if word.head == start and word.relation in ("prt", "advmod"):  # "picked the box up"
                yield from (((start, place), unit) for unit, rest in by_second.get(word.lemma, ()) if not rest)

    def _candidate(self, words: Sequence[Word], places: tuple[int, ...], units: Sequence[int]) -> Candidate:
        tags = {tag for place in places for tag in _PARTS_OF_SPEECH.get(words[place].part_of_speech, ())}
        all_units, first = self._lexicon.units, words[places[0]]
        listed = tuple(unit for unit in units if not all_units[unit].inferred)
        inferred = tuple(
            index
            for index in units
            if (unit := all_units[index]).inferred
            and unit.part_of_speech in tags
            and unit.lemma == first.lemma
            and first.part_of_speech in ("NOUN", "VERB", "ADJ")
        )
        agrees = tuple(all_units[unit].part_of_speech in tags for unit in listed)
        is_predicate = first.part_of_speech == "VERB" and any(
            word.head == places[0] and word.relation in (("prt",) if place in places else ("auxpass", "agent"))
            for place, word in enumerate(words)
        )
        return Candidate(places, listed, agrees, inferred, is_predicate and any(agrees))


@lru_cache(maxsize=4096)
def _respell(*forms: str) -> list[str]:
    return list(dict.fromkeys([*forms, *(pattern.sub(new, form) for pattern, new in _RESPELLINGS for form in forms)]))
