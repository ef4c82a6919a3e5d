"""Look-ups in one analysis's words and dependency tree. Words are given by their indices."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter

from fsr.types import Analysis, Role, Span


def words_in(analysis: Analysis, span: Span | Role) -> range:
    return range(*(bisect_left(analysis.words, offset, key=attrgetter("start")) for offset in (span.start, span.end)))


def find_head(analysis: Analysis, phrase: Sequence[int]) -> int:
    """A phrase's highest word, passing over a preposition."""
    words = analysis.words
    return min(phrase, key=lambda index: (words[index].part_of_speech in ("ADP", "PUNCT"), len(words[index].ancestors)))


def find_subtree(analysis: Analysis, root: int) -> Span:
    """From the first of a word's descendants to the last."""
    below = [word for index, word in enumerate(analysis.words) if index == root or root in word.ancestors]
    return Span(below[0].start, below[-1].end)


def trace_path(analysis: Analysis, start: int, end: int) -> list[int]:
    """The words on the tree's path between two, both included."""
    up, down = ([index, *analysis.words[index].ancestors] for index in (start, end))
    shared = [index for index in up if index in down]
    return [*(index for index in up if index not in shared), *shared[:1], *(i for i in down[::-1] if i not in shared)]
