"""Turn a story, a question and its options into the windows of pieces that an encoder reads.

Packing never looks at a parse, so cached encoder states outlive a change of parser. Each piece
keeps its offsets instead, and `alignment.py` ties it to a word afterwards.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import torch
from torch import Tensor

from fsr.errors import LimitError

if TYPE_CHECKING:
    from transformers import PreTrainedTokenizerBase

# The part that a piece belongs to. Option k is FIRST_OPTION + k.
PADDING, TEMPLATE, STORY, QUESTION, FIRST_OPTION = -2, -1, 0, 1, 2


@dataclass(frozen=True)
class Template:
    """The words that the one-pass packer puts before the question, the options and each option."""

    question: str = "Question:"
    options: str = "OPTIONS:"
    option: str = "-"


@dataclass(frozen=True)
class Window:
    """One encoder pass. Every field has one entry for each piece."""

    ids: Tensor
    parts: Tensor
    positions: Tensor
    starts: Tensor  # offsets into the text of the piece's part; start == end where we added the piece
    ends: Tensor

    def __len__(self) -> int:
        return len(self.ids)


class Piece(NamedTuple):
    id: int
    part: int
    start: int = 0
    end: int = 0


class Packer(ABC):
    def __init__(self, tokenizer: PreTrainedTokenizerBase, *, max_pieces: int, template: Template) -> None:
        self.tokenizer = tokenizer
        self.max_pieces = max_pieces
        self.template = template
        self._special_ids = frozenset(tokenizer.all_special_ids)

    def pack(self, story: str, question: str, options: Sequence[str]) -> list[Window]:
        windows = self._arrange(
            self.split(story, STORY),
            self.split(question, QUESTION),
            [self.split(option, FIRST_OPTION + index) for index, option in enumerate(options)],
        )
        longest = max(map(len, windows))
        if longest > self.max_pieces:
            raise LimitError(
                f"The story, question and options come to {longest:,} word pieces, and this model's limit is "
                f"{self.max_pieces:,} (about {self.max_pieces * 7 // 1000 * 100:,} words). Use a shorter passage."
            )
        return windows

    def split(self, text: str, part: int) -> list[Piece]:
        """The pieces of `text`. A typed "</s>" or "[SEP]" becomes the unknown piece, never a control piece."""
        encoded = self.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        return [
            Piece(self.tokenizer.unk_token_id if id_ in self._special_ids else id_, part, start, end)
            for id_, (start, end) in zip(encoded["input_ids"], encoded["offset_mapping"], strict=True)
        ]

    @property
    def _opening(self) -> list[Piece]:
        return [] if self.tokenizer.cls_token_id is None else [Piece(self.tokenizer.cls_token_id, TEMPLATE)]

    @property
    def _closing(self) -> Piece:
        separator = self.tokenizer.sep_token_id
        return Piece(self.tokenizer.eos_token_id if separator is None else separator, TEMPLATE)

    @abstractmethod
    def _arrange(self, story: list[Piece], question: list[Piece], options: list[list[Piece]]) -> list[Window]: ...


class OnePassPacker(Packer):
    """`story Question: question OPTIONS: - a - b </s>`, with every option starting at the same position."""

    def _arrange(self, story: list[Piece], question: list[Piece], options: list[list[Piece]]) -> list[Window]:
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
        passes = [[*shared, *option, self._closing] for option in options]
        return [_window(pieces, range(len(pieces))) for pieces in passes]


PACKERS: dict[str, type[Packer]] = {"one-pass": OnePassPacker, "per-option": PerOptionPacker}


def options_to_read(options: Sequence[str]) -> list[str]:
    """Each distinct option once, sorted, so that not even rounding depends on the order they came in."""
    return sorted({option.strip() for option in options})


def _window(pieces: Sequence[Piece], positions: Sequence[int]) -> Window:
    ids, parts, starts, ends = torch.tensor(pieces).T.contiguous()
    return Window(ids=ids, parts=parts, positions=torch.tensor(positions), starts=starts, ends=ends)
