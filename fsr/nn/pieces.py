"""What an encoder reads: one window of pieces, or several padded into a batch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from fsr.nn.padding import Tensors

# The part that a piece belongs to. Option k is FIRST_OPTION + k.
PADDING, TEMPLATE, STORY, QUESTION, FIRST_OPTION = -2, -1, 0, 1, 2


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


@dataclass(frozen=True)
class Pieces(Tensors):
    """All that an encoder reads. Each field is (windows, pieces)."""

    ids: Tensor
    parts: Tensor
    positions: Tensor

    def segments(self) -> Tensor:
        """BERT's token types: 0 up to the question, and 1 from there on."""
        return ((self.parts >= QUESTION).cumsum(dim=1) > 0).long()

    @classmethod
    def pad(cls, windows: Sequence[Window]) -> Pieces:
        return cls(
            ids=pad_sequence([window.ids for window in windows], batch_first=True),
            parts=pad_sequence([window.parts for window in windows], batch_first=True, padding_value=PADDING),
            positions=pad_sequence([window.positions for window in windows], batch_first=True),
        )
