"""The one training loop, on whatever Accelerate was launched with."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import torch
from accelerate import Accelerator
from torch import Tensor, nn
from torch.utils.data import DataLoader
from tqdm import tqdm
from transformers import get_linear_schedule_with_warmup

from train.recipe import Schedule

Group = TypeVar("Group")
WARM_UP_SHARE = 0.1


def fit(
    network: nn.Module,
    groups: Sequence[Group],
    *,
    collate: Callable[[Group], Any],
    loss: Callable[[nn.Module, Any], Tensor],
    schedule: Schedule,
    accelerator: Accelerator,
    label: str,
) -> None:
    """Train `network` in place. Each group is one batch, and the groups are shuffled in every epoch."""
    trainable = [(name, tensor) for name, tensor in network.named_parameters() if tensor.requires_grad]
    optimizer = torch.optim.AdamW(
        [
            {
                "params": [tensor for name, tensor in trainable if name.startswith("encoder.") == in_encoder],
                "lr": schedule.encoder_learning_rate if in_encoder else schedule.learning_rate,
            }
            for in_encoder in (False, True)
        ],
        weight_decay=schedule.weight_decay,
    )
    loader: DataLoader[Any] = DataLoader(
        groups,  # type: ignore[arg-type]
        shuffle=True,
        collate_fn=partial(_collate_only, collate),
        num_workers=schedule.workers,
        generator=torch.Generator().manual_seed(schedule.seed),
    )
    prepared, optimizer, loader = accelerator.prepare(network, optimizer, loader)
    steps = schedule.epochs * len(loader)
    rates = get_linear_schedule_with_warmup(optimizer, int(WARM_UP_SHARE * steps), steps)
    prepared.train()
    with tqdm(total=steps, desc=label, unit="step", disable=not accelerator.is_main_process) as progress:
        for _ in range(schedule.epochs):
            total = 0.0
            for step, batch in enumerate(loader, start=1):
                value = loss(prepared, batch)
                accelerator.backward(value)
                accelerator.clip_grad_norm_(prepared.parameters(), 1.0)
                optimizer.step()
                rates.step()
                optimizer.zero_grad()
                total += value.item()
                progress.set_postfix(loss=f"{total / step:.3f}", refresh=False)
                progress.update()
    network.eval()
    accelerator.free_memory()


def _collate_only(collate: Callable[[Group], Any], drawn: Sequence[Group]) -> Any:
    return collate(drawn[0])


def group_by_length(lengths: Sequence[int], size: int) -> list[list[int]]:
    """Indices in groups of like length, which need little padding."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    return [order[start : start + size] for start in range(0, len(order), size)]
