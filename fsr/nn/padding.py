"""Padded tensors, and the dataclasses that hold them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy
import torch
from torch import Tensor

NONE = -1


def pad_indices(rows: Sequence[Sequence[int]]) -> Tensor:
    """(rows, longest row), padded with NONE and at least one column wide."""
    lengths = numpy.array([len(row) for row in rows], dtype=numpy.int64)
    padded = numpy.full((len(rows), lengths.max(initial=1)), NONE, dtype=numpy.int64)
    padded[numpy.arange(padded.shape[1]) < lengths[:, None]] = [index for row in rows for index in row]
    return torch.from_numpy(padded)


@dataclass(frozen=True)
class Tensors:
    """A dataclass of tensors that Accelerate can move."""

    def to(self, device: torch.device | str, *, non_blocking: bool = False) -> Self:
        present = {name: value for name, value in vars(self).items() if value is not None}
        return replace(self, **{name: value.to(device, non_blocking=non_blocking) for name, value in present.items()})
