"""Padded tensors, and the dataclasses that hold them."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any, Self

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


class Tensors:
    """For a dataclass of tensors, so that Accelerate can move it."""

    def to(self: Any, device: torch.device | str, *, non_blocking: bool = False) -> Self:
        values = ((field.name, getattr(self, field.name)) for field in fields(self))
        return replace(self, **{name: v.to(device, non_blocking=non_blocking) for name, v in values if v is not None})
