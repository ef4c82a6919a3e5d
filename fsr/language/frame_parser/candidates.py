"""The words that could be targets: matches with the lexicon, multiword units and split particle verbs included."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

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
MAX_PARTICLE_DISTANCE = 6


@dataclass(frozen=True)
class Candidate:
    """`words` index the sentence, and the rest the lexicon's units.

    Listed units of any part of speech stay in, since the tagger errs; `agrees` says which have the word's.
    """

    words: tuple[int, ...]
    listed: tuple[int, ...] = ()
    agrees: tuple[bool, ...] = ()
    inferred: tuple[int, ...] = ()


class CandidateFinder:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._by_first_word: dict[str, list[tuple[list[str], int]]] = defaultdict(list)
        for index, unit in enumerate(lexicon.units):
            first, *rest = re.findall(r"'s\b|[^\s_'-]+|-", unit.lemma.lower())
            self._by_first_word[first].append((rest, index))

    def find(self, words: Sequence[Word]) -> dict[tuple[int, ...], Candidate]:
        matches: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for start, word in enumerate(words):
            for form in self._forms(word):
                for rest, unit in self._by_first_word.get(form, ()):
                    for places in self._continuations(words, start, rest):
                        matches[places].append(unit)
        found = {places: self._candidate(words, places, units) for places, units in matches.items()}
        return {places: each for places, each in found.items() if each.listed or each.inferred}

    def _forms(self, word: Word) -> list[str]:
        text = word.text.lower()
        forms = [form for form in dict.fromkeys((word.lemma, text)) if form in self._by_first_word]
        if any(unit < self._lexicon.listed_units for form in forms for _, unit in self._by_first_word[form]):
            return forms
        respelled = [pattern.sub(new, form) for pattern, new in _RESPELLINGS for form in (word.lemma, text)]
        return list(dict.fromkeys(forms + respelled))

    @staticmethod
    def _continuations(words: Sequence[Word], start: int, rest: Sequence[str]) -> Iterator[tuple[int, ...]]:
        run = words[start + 1 : start + 1 + len(rest)]
        if len(run) == len(rest) and all(
            lemma in (w.lemma, w.text.lower()) for lemma, w in zip(rest, run, strict=True)
        ):
            yield tuple(range(start, start + 1 + len(rest)))
        elif len(rest) == 1:  # "picked the box up"
            for place in range(start + 2, min(len(words), start + 1 + MAX_PARTICLE_DISTANCE)):
                particle = words[place]
                if particle.head == start and particle.relation in ("prt", "advmod") and particle.lemma == rest[0]:
                    yield start, place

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
        return Candidate(places, listed, tuple(all_units[unit].part_of_speech in tags for unit in listed), inferred)
