"""Pad packed and annotated questions into one batch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from fsr.language.lexicon import Lexicon
from fsr.language.questions import classify_question
from fsr.model.alignment import Alignment, FrameSpans, Targets, Words, align
from fsr.nn.padding import NONE, Tensors
from fsr.nn.pieces import FIRST_OPTION, QUESTION, Pieces, Window
from fsr.types import Analysis


@dataclass(frozen=True)
class Example:
    """A packed question, with an alignment for each of its windows."""

    windows: Sequence[Window]
    alignments: Sequence[Alignment]
    option_count: int
    kind: int  # of question

    @staticmethod
    def of(windows: Sequence[Window], analyses: Sequence[Analysis], lexicon: Lexicon) -> Example:
        """`analyses` is indexed by part: the story, the question, then each option."""
        alignments, options = [align(window, analyses, lexicon) for window in windows], len(analyses) - FIRST_OPTION
        return Example(windows, alignments, options, classify_question(analyses[QUESTION], has_options=options > 0))


@dataclass(frozen=True)
class Layout(Tensors):
    """Which question and option each piece belongs to."""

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
    kinds: Tensor  # (windows,): of their questions
    words: Words
    word_of_piece: Tensor  # (windows, pieces)
    ancestor_mask: Tensor  # (windows, pieces, pieces)
    targets: Targets
    spans: FrameSpans
    states: Tensor | None = None  # (windows, pieces, encoder width), where the encoder has already run


def collate(examples: Sequence[Example]) -> Batch:
    layout, rows = Layout.of(examples), [alignment for example in examples for alignment in example.alignments]
    masks = torch.eye(layout.pieces.ids.shape[1], dtype=torch.bool).repeat(len(rows), 1, 1)
    for mask, row in zip(masks, rows, strict=True):
        mask[tuple(row.ancestors)] = True
    return Batch(
        **vars(layout),
        kinds=torch.tensor([example.kind for example in examples for _ in example.windows]),
        words=Words.pad([row.words for row in rows]),
        word_of_piece=pad_sequence([row.word_of_piece for row in rows], batch_first=True, padding_value=NONE),
        ancestor_mask=masks,
        targets=Targets.pad([row.targets for row in rows]),
        spans=FrameSpans.pad([row.spans for row in rows]),
    )
