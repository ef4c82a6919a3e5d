"""A bidirectional LSTM over padded rows."""

import torch
from torch import Tensor, nn


def read_both_ways(onward: nn.Module, backward: nn.Module, states: Tensor, lengths: Tensor) -> Tensor:
    """Run one LSTM from each end of every row, and concatenate their outputs.

    states: (rows, places, width), padded at the end; lengths: (rows,). Each row is reversed within its own length,
    which gives the same outputs as a packed sequence and is several times faster.
    """
    places, lengths = torch.arange(states.shape[1], device=states.device), lengths[:, None]
    rows = torch.arange(len(states), device=states.device)[:, None]
    mirror = torch.where(places < lengths, lengths - 1 - places, places)
    return torch.cat([onward(states)[0], backward(states[rows, mirror])[0][rows, mirror]], dim=-1)
