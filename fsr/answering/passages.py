"""Cut a long story into overlapping passages, and rank them for a question."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from fsr.language.sentences import WORD, find_sentence_starts
from fsr.model.packing import Packer
from fsr.types import Question, Span

# A story that leaves this share of a window for the question is read whole.
QUESTION_SHARE = 0.25
# Any other is cut into chunks of whole sentences. A passage is three of them, and shares one with the next passage.
CHUNK_SIZE, CHUNKS_A_PASSAGE = 150, 3
MAX_PASSAGES = 4  # at most so many of the most promising are read, unless all are asked for
OPTION_WEIGHT = 0.5  # of an option's word in the ranking, against one of the question
_SPACE = re.compile(r"\s+")


class Passages:
    """Sizes bound words as well as pieces, since one unknown piece can stand for a thousand emoji."""

    def __init__(self, story: str, packer: Packer, part: Span | None = None) -> None:
        """With `part`, only that part of the story is cut."""
        self.story = story
        start, story = (part.start, self.text(part)) if part else (0, story)
        pieces = [start for start, _ in packer.tokenizer.split(story)[1]]
        words = [word.start() for word in WORD.finditer(story)]
        room = int(packer.max_pieces * (1 - QUESTION_SHARE))
        size = max(1, min(CHUNK_SIZE, room // CHUNKS_A_PASSAGE))
        is_short = max(len(pieces), len(words)) <= room
        chunks = [Span(0, len(story))] if is_short else _cut(story, pieces, words, size)
        self.chunks = [Span(start + chunk.start, start + chunk.end) for chunk in chunks]
        firsts = range(0, max(1, len(self.chunks) - 1), CHUNKS_A_PASSAGE - 1)
        groups = [self.chunks[first : first + CHUNKS_A_PASSAGE] for first in firsts]
        self.spans = [Span(group[0].start, group[-1].end) for group in groups]

    @property
    def ends(self) -> list[Span]:
        """The first passage and the last, which may be the same one."""
        return list(dict.fromkeys([self.spans[0], self.spans[-1]]))

    def text(self, span: Span) -> str:
        return self.story[span.start : span.end]

    def chunks_of(self, span: Span) -> list[Span]:
        return [chunk for chunk in self.chunks if span.start <= chunk.start < span.end]

    def rank(self, question: Question) -> list[Span]:
        """The most promising first, by BM25 on lemmas."""
        if len(self.spans) == 1:
            return self.spans
        asked = set(_lemmas(question.text))
        offered = set(_lemmas(" ".join(question.options))) - asked
        scores = self._score(asked) + OPTION_WEIGHT * self._score(offered)
        return [self.spans[place] for place in (-scores).argsort(kind="stable")]

    def _score(self, lemmas: set[str]) -> Any:
        return self._index.get_scores_from_ids(self._index.get_tokens_ids(sorted(lemmas)))

    @cached_property
    def _index(self) -> Any:
        from bm25s import BM25  # only a long story waits for the import

        index = BM25(k1=1.2)
        index.index([_lemmas(self.text(span)) for span in self.spans], show_progress=False)
        return index


def merge(spans: Iterable[Span]) -> tuple[Span, ...]:
    """In the story's order, with those that touch joined."""
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if merged and span.start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end))
        else:
            merged.append(span)
    return tuple(merged)


def _cut(story: str, pieces: Sequence[int], words: Sequence[int], size: int) -> list[Span]:
    """Each chunk ends with a sentence, or failing that with a word. Together they are the whole story.

    `pieces` and `words` are the offsets at which each starts. A chunk has up to `size` of both, and some word.
    """
    breaks = [find_sentence_starts(story), [found.end() for found in _SPACE.finditer(story)]]
    chunks, start, last = [], 0, len(story.rstrip()) - 1
    while limits := [each[past] for each in (pieces, words) if (past := bisect_left(each, start) + size) < len(each)]:
        earliest = leading.end() if (leading := _SPACE.match(story, start)) else start
        limit = max(min(limits), earliest + 1)
        latest = (places[place - 1] for places in breaks if (place := bisect_right(places, limit + 1)))
        end = next((place for place in latest if earliest < place <= last), limit)
        if end > last:  # only white space would be left
            break
        chunks.append(Span(start, end))
        start = end
    return [*chunks, Span(start, len(story))]


def _lemmas(text: str) -> list[str]:
    from simplemma import lemmatize  # a look-up, where spaCy's would need the whole story parsed

    return [lemmatize(word, "en").lower() for word in WORD.findall(text.lower())]
