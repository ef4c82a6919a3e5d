"""Tie pieces to words, trees and frames, and pad questions into one batch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from fsr.language.lexicon import TARGET, Lexicon
from fsr.nn.padding import Tensors, pad_indices
from fsr.nn.pieces import FIRST_OPTION, Pieces, Window
from fsr.types import Analysis, Frame, Role, Span, Word


@dataclass(frozen=True)
class Example:
    """A packed question. `analyses` is indexed by part: the story, the question, then each option."""

    windows: Sequence[Window]
    analyses: Sequence[Analysis]

    @property
    def option_count(self) -> int:
        return len(self.analyses) - FIRST_OPTION


@dataclass(frozen=True)
class Layout(Tensors):
    """All that the heads need beside the states."""

    pieces: Pieces
    question_of_window: Tensor  # (windows,)
    is_option: Tensor  # (questions, options): false where a question has fewer options than the batch

    @staticmethod
    def of(examples: Sequence[Example]) -> Layout:
        counts = torch.tensor([example.option_count for example in examples])
        return Layout(
            pieces=Pieces.pad([window for example in examples for window in example.windows]),
            question_of_window=torch.tensor([index for index, each in enumerate(examples) for _ in each.windows]),
            is_option=torch.arange(max(1, int(counts.max()))) < counts[:, None],
        )


@dataclass(frozen=True)
class Batch(Layout):
    ancestor_mask: Tensor  # (windows, pieces, pieces)
    # A span is a target, or the words that fill one of its frame's roles.
    span_units: Tensor  # (windows, spans): the target's lexical unit
    span_roles: Tensor  # (windows, spans)
    in_span: Tensor  # (windows, pieces, spans): all false for a padding span
    states: Tensor | None = None  # (windows, pieces, encoder width), where the encoder has already run


def overlap(window: Window, spans_by_part: Sequence[Sequence[Word | Role | Span]]) -> Tensor:
    """(pieces, spans): whether a piece shares a character with a span of its own part.

    Tokenizers and spaCy cut differently ("didn|'|t", "did|n't"), so one piece can belong to two words.
    """
    rows = [(part, span.start, span.end) for part, spans in enumerate(spans_by_part) for span in spans]
    parts, starts, ends = torch.tensor(rows, dtype=torch.long).view(-1, 3).T
    return (window.parts[:, None] == parts) & (window.starts[:, None] < ends) & (window.ends[:, None] > starts)


def ancestor_mask(window: Window, analyses: Sequence[Analysis]) -> Tensor:
    """SSAG-Net Eq. 1 on pieces: M[i, j] where j's word is i's word or one of its ancestors.

    A piece that belongs to no word sees only itself.
    """
    trees = []
    for analysis in analyses:
        tree = torch.eye(len(analysis.words))
        links = [(index, ancestor) for index, word in enumerate(analysis.words) for ancestor in word.ancestors]
        tree[tuple(torch.tensor(links, dtype=torch.long).view(-1, 2).T)] = 1
        trees.append(tree)
    in_word = overlap(window, [analysis.words for analysis in analyses]).float()
    return (in_word @ torch.block_diag(*trees) @ in_word.T + torch.eye(len(window))) > 0


def collate(examples: Sequence[Example], lexicon: Lexicon) -> Batch:
    rows = [(window, example.analyses) for example in examples for window in example.windows]
    layout = Layout.of(examples)
    length = layout.pieces.ids.shape[1]
    masks = torch.eye(length, dtype=torch.bool).repeat(len(rows), 1, 1)
    units, roles, in_spans = [], [], []
    for row, (window, analyses) in enumerate(rows):
        masks[row, : len(window), : len(window)] = ancestor_mask(window, analyses)
        by_part = [[(frame, span) for frame in analysis.frames for span in _spans(frame)] for analysis in analyses]
        units.append([lexicon.unit_index[frame.name, frame.lexical_unit] for part in by_part for frame, _ in part])
        roles.append([lexicon.role_index[span.name] for part in by_part for _, span in part])
        in_spans.append(overlap(window, [[span for _, span in part] for part in by_part]))
    span_units = pad_indices(units)
    in_span = torch.zeros(len(rows), length, span_units.shape[1], dtype=torch.bool)
    for row, covered in enumerate(in_spans):
        in_span[row, : covered.shape[0], : covered.shape[1]] = covered
    return Batch(
        **vars(layout), ancestor_mask=masks, span_units=span_units, span_roles=pad_indices(roles), in_span=in_span
    )


def _spans(frame: Frame) -> list[Role]:
    return [Role(TARGET, frame.start, frame.end), *frame.roles]
