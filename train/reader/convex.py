"""Small convex fits, which take seconds and need no learning rate."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor


def minimise(loss: Callable[[], Tensor], tensors: Sequence[Tensor]) -> None:
    """Change `tensors` in place, by L-BFGS."""
    optimizer = torch.optim.LBFGS(
        [each.requires_grad_() for each in tensors], max_iter=60, line_search_fn="strong_wolfe"
    )

    def step() -> Tensor:
        optimizer.zero_grad()
        value = loss()
        value.backward(inputs=list(tensors))
        return value

    optimizer.step(step)
    for each in tensors:
        each.requires_grad_(False).grad = None
