"""Cut a long story into overlapping passages, and rank them for a question."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from fsr.model.packing import Packer
from fsr.types import Question, Span

# A story that leaves this share of a window for the question is read whole.
QUESTION_SHARE = 0.25
# Any other is cut into chunks of whole sentences. A passage is three of them, and shares one with the next passage.
CHUNK_PIECES, CHUNKS_A_PASSAGE = 150, 3
_SENTENCE_END = re.compile(r"(?<!\b[MD]r)(?<!\b[MS][st])(?<!\bMrs)(?<!\b[A-Z])[.!?][\"'\u201d\u2019)]*\s+|\n\s*\n")
_SPACE = re.compile(r"\s+")
STEM_LETTERS = 5
BM25_SATURATION = 1.2


class Passages:
    def __init__(self, story: str, packer: Packer) -> None:
        self.story = story
        starts = [start for start, _ in packer.tokenizer.split(story)[1]]
        room = int(packer.max_pieces * (1 - QUESTION_SHARE))
        size = max(1, min(CHUNK_PIECES, room // CHUNKS_A_PASSAGE))
        self.chunks = [Span(0, len(story))] if len(starts) <= room else _cut(story, starts, size)
        firsts = range(0, max(1, len(self.chunks) - 1), CHUNKS_A_PASSAGE - 1)
        groups = [self.chunks[first : first + CHUNKS_A_PASSAGE] for first in firsts]
        self.spans = [Span(group[0].start, group[-1].end) for group in groups]

    def text(self, span: Span) -> str:
        return self.story[span.start : span.end]

    def chunks_of(self, span: Span) -> list[Span]:
        return [chunk for chunk in self.chunks if span.start <= chunk.start < span.end]

    def rank(self, question: Question) -> list[Span]:
        """The most promising first, by BM25 on word stems. The options together weigh as much as the question."""
        if len(self.spans) == 1:
            return self.spans
        weights = dict.fromkeys(_stems(" ".join(question.options)), 0.5) | dict.fromkeys(_stems(question.text), 1.0)
        scores = [0.0] * len(self.spans)
        for stem, weight in sorted(weights.items()):
            counts = self._index.get(stem, {})
            rarity = math.log(1 + (len(self.spans) - len(counts) + 0.5) / (len(counts) + 0.5))
            for place, count in counts.items():
                scores[place] += weight * rarity * count / (count + BM25_SATURATION)
        return [self.spans[place] for place in sorted(range(len(scores)), key=lambda place: -scores[place])]

    @cached_property
    def _index(self) -> dict[str, dict[int, int]]:
        index: dict[str, dict[int, int]] = {}
        for place, span in enumerate(self.spans):
            for stem, count in Counter(_stems(self.text(span))).items():
                index.setdefault(stem, {})[place] = count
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


def _cut(story: str, piece_starts: Sequence[int], size: int) -> list[Span]:
    """Each chunk ends with a sentence, or failing that with a word. Together they are the whole story."""
    breaks = [[found.end() for found in pattern.finditer(story)] for pattern in (_SENTENCE_END, _SPACE)]
    chunks, start = [], 0
    while (first := bisect_left(piece_starts, start)) + size < len(piece_starts):
        earliest = piece_starts[first]
        limit = max(piece_starts[first + size], earliest + 1)
        latest = (places[place - 1] for places in breaks if (place := bisect_right(places, limit + 1)))
        end = next((place for place in latest if earliest + 1 < place <= piece_starts[-1]), limit)
        chunks.append(Span(start, end))
        start = end
    return (
        [*chunks, Span(start, len(story))]
        if story[start:].strip()
        else [*chunks[:-1], Span(chunks[-1].start, len(story))]
    )


def _stems(text: str) -> list[str]:
    return [word.removesuffix("s")[:STEM_LETTERS] for word in re.findall(r"\w+", text.lower())]
