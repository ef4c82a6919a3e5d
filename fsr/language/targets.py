"""Targets as lexicon matches on lemma and part of speech, each with its most frequent frame."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from fsr.language.lexicon import LexicalUnit, Lexicon
from fsr.types import Frame, Word

# FrameNet's parts of speech for spaCy's. Lone prepositions are left out: their commonest frame is seldom the right one.
_PARTS_OF_SPEECH = {
    "NOUN": {"n"},
    "VERB": {"v"},
    "ADJ": {"a"},
    "ADV": {"adv"},
    "NUM": {"num", "n"},
    "DET": {"art", "a"},
    "SCONJ": {"scon", "c"},
    "INTJ": {"intj"},
}


class TargetMatcher:
    def __init__(self, lexicon: Lexicon) -> None:
        self._by_first_word: dict[str, list[tuple[list[str], LexicalUnit]]] = defaultdict(list)
        for unit in lexicon.units:
            lemmas = re.findall(r"[^\s-]+|-", unit.lemma.lower())
            self._by_first_word[lemmas[0]].append((lemmas, unit))

    def find_frames(self, words: Sequence[Word]) -> Iterator[Frame]:
        """The longest match at each word, from left to right."""
        start = 0
        while start < len(words):
            length, unit = max(
                self._matches(words, start), key=lambda match: (match[0], match[1].frequency), default=(1, None)
            )
            if unit is not None:
                yield Frame(unit.frame, words[start].start, words[start + length - 1].end, unit.name)
            start += length

    def _matches(self, words: Sequence[Word], start: int) -> Iterator[tuple[int, LexicalUnit]]:
        first = words[start]
        for form in dict.fromkeys((first.lemma, first.text.lower())):
            for lemmas, unit in self._by_first_word.get(form, ()):
                run = words[start : start + len(lemmas)]
                if len(run) < len(lemmas):
                    continue
                if not all(lemma in (word.lemma, word.text.lower()) for lemma, word in zip(lemmas, run, strict=True)):
                    continue
                tags = {tag for word in run for tag in _PARTS_OF_SPEECH.get(word.part_of_speech, ())}
                if unit.part_of_speech in tags or (len(run) > 1 and unit.part_of_speech not in ("n", "v")):
                    yield len(run), unit
