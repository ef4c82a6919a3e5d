"""Turn a story, a question and its options into the windows of pieces that an encoder reads.

Packing never looks at a parse, so cached encoder states outlive a change of parser. Each piece
keeps its offsets instead, and `batch.py` ties it to a word afterwards.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy
import torch

from fsr.errors import LimitError
from fsr.nn.encoders.tokenizer import Tokenizer
from fsr.nn.pieces import FIRST_OPTION, QUESTION, STORY, TEMPLATE, Window

STORIES_KEPT = 8


@dataclass(frozen=True)
class Template:
    """The words that the one-pass packer puts before the question, the options and each option, and after an open
    question."""

    question: str = "Question:"
    options: str = "OPTIONS:"
    option: str = "-"
    open_question: str = '(If the question is unanswerable, say "unanswerable")'


class Piece(NamedTuple):
    id: int
    part: int
    start: int = 0
    end: int = 0


class Packer(ABC):
    def __init__(self, tokenizer: Tokenizer, *, max_pieces: int, template: Template) -> None:
        self.tokenizer = tokenizer
        self.max_pieces = max_pieces
        self.template = template
        self._stories: dict[tuple[str, int], list[Piece]] | None = None

    def remembering(self) -> Self:
        """A copy that keeps the pieces of its latest stories. The network's own packer keeps nobody's text."""
        packer = copy(self)
        packer._stories = {}
        return packer

    def pack(self, story: str, question: str, options: Sequence[str], *, start: int = 0) -> list[Window]:
        """`start` is the offset of a `story` that is a passage of a longer one."""
        windows = self._arrange(
            self._split_story(story, start),
            self.split(question, QUESTION),
            [self.split(option, FIRST_OPTION + index) for index, option in enumerate(options)],
        )
        longest = max(map(len, windows))
        if longest > self.max_pieces:
            raise LimitError(
                f"The question and its options leave no room for the story: together they come to {longest:,} word "
                f"pieces, and this model's limit is {self.max_pieces:,}. Shorten the question or the options."
            )
        return windows

    def split(self, text: str, part: int, offset: int = 0) -> list[Piece]:
        pieces = zip(*self.tokenizer.split(text), strict=True)
        return [Piece(id_, part, offset + start, offset + end) for id_, (start, end) in pieces]

    def _split_story(self, story: str, start: int) -> list[Piece]:
        kept = {} if self._stories is None else self._stories
        pieces = kept[story, start] = kept.pop((story, start), []) or self.split(story, STORY, start)
        if len(kept) > STORIES_KEPT:
            del kept[next(iter(kept))]
        return pieces

    @property
    def _opening(self) -> list[Piece]:
        return [] if self.tokenizer.opening is None else [Piece(self.tokenizer.opening, TEMPLATE)]

    @property
    def _closing(self) -> Piece:
        return Piece(self.tokenizer.closing, TEMPLATE)

    @abstractmethod
    def _arrange(self, story: list[Piece], question: list[Piece], options: list[list[Piece]]) -> list[Window]: ...


class OnePassPacker(Packer):
    """`story Question: question OPTIONS: - a - b </s>`, with every option starting at the same position."""

    def _arrange(self, story: list[Piece], question: list[Piece], options: list[list[Piece]]) -> list[Window]:
        if not options:
            ending = [*self._added(self.template.open_question, TEMPLATE), self._closing]
            pieces = [*self._opening, *story, *question, *ending]
            return [_window(pieces, range(len(pieces)))]
        pieces = [
            *self._opening,
            *story,
            *self._added(self.template.question, TEMPLATE),
            *question,
            *self._added(self.template.options, TEMPLATE),
        ]
        options_start = len(pieces)
        positions = list(range(options_start))
        for index, option in enumerate(options):
            marked = self._added(self.template.option, FIRST_OPTION + index) + option
            pieces += marked
            positions += range(options_start, options_start + len(marked))
        return [_window([*pieces, self._closing], [*positions, max(positions) + 1])]

    def _added(self, text: str, part: int) -> list[Piece]:
        return [Piece(piece.id, part) for piece in self.split(text, part)]


class PerOptionPacker(Packer):
    """The papers' layout: `[CLS] story [SEP] question option [SEP]`, once for each option."""

    def _arrange(self, story: list[Piece], question: list[Piece], options: list[list[Piece]]) -> list[Window]:
        shared = [*self._opening, *story, self._closing, *question]
        passes = [[*shared, *option, self._closing] for option in options or [[]]]
        return [_window(pieces, range(len(pieces))) for pieces in passes]


PACKERS: dict[str, type[Packer]] = {"one-pass": OnePassPacker, "per-option": PerOptionPacker}


def _window(pieces: Sequence[Piece], positions: Sequence[int]) -> Window:
    ids, parts, starts, ends = torch.from_numpy(numpy.array(list(zip(*pieces, strict=True)), dtype=numpy.int64))
    return Window(ids=ids, parts=parts, positions=torch.tensor(positions), starts=starts, ends=ends)
