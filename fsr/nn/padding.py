"""Padded tensors, and the dataclasses that hold them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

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


@dataclass(frozen=True)
class Table(Tensors):
    """Columns of whole numbers, all of one length."""

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> Self:
        """An empty table gets one row of padding, so that no axis has length zero."""
        return cls(*torch.from_numpy(numpy.array(rows or [[NONE] * len(fields(cls))], dtype=numpy.int64)).T)

    @classmethod
    def pad(cls, tables: Sequence[Self]) -> Self:
        """Each column as (tables, longest table), padded with NONE."""
        columns = zip(*(vars(table).values() for table in tables), strict=True)
        return cls(*(pad_sequence(list(column), batch_first=True, padding_value=NONE) for column in columns))


def take(rows: Tensor, places: Tensor) -> Tensor:
    """(windows, places, width), from each window's own `rows`, (windows, rows, width). NONE gives zeros."""
    firsts = rows.shape[1] * torch.arange(len(rows), device=rows.device)[:, None]
    taken = rows.flatten(0, 1).index_select(0, (firsts + places.clamp(min=0)).flatten())
    return taken.view(*places.shape, -1) * (places != NONE)[..., None]


def mean_where(is_member: Tensor, rows: Tensor) -> Tensor:
    """(..., groups, width): the mean of each group's rows, or zeros. is_member: (..., groups, rows)."""
    weights = is_member.to(rows.dtype)
    return weights @ rows / weights.sum(dim=-1, keepdim=True).clamp(min=1)
