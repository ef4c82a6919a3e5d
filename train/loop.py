"""The one training loop, on whatever Accelerate was launched with."""

import logging
import math
import random
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import broadcast_object_list, send_to_device
from torch import Tensor, nn
from torch.utils.data import DataLoader
from tqdm import tqdm

from fsr.errors import InputError
from train.progress import Progress
from train.recipe import Schedule

WARM_UP_SHARE = 0.1
ENCODER = ("encoder.",)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Task[Group]:
    """Each group is one batch. With a `score`, the weights of the epoch that scores highest are the ones kept."""

    label: str
    groups: Sequence[Group]
    collate: Callable[[Group], Any]
    loss: Callable[[nn.Module, Any], Tensor]
    score: Callable[[], float] | None = None
    slow: tuple[str, ...] = ENCODER  # the prefixes of the weights that take the encoder's learning rate


def fit(network: nn.Module, task: Task[Any], schedule: Schedule, accelerator: Accelerator, progress: Progress) -> None:
    """Train in place. A step's batches and random numbers follow from its number, so a resumed run is exact."""
    with _freeze(network, schedule.frozen):
        _fit(network, task, schedule, accelerator, progress)


def is_within(name: str, modules: Iterable[str]) -> bool:
    """Whether a tensor's name is one of `modules`, or belongs to one."""
    return f"{name}.".startswith(tuple(f"{module}." for module in modules))


@contextmanager
def _freeze(network: nn.Module, modules: Sequence[str]) -> Iterator[None]:
    """Only for a while, since a checkpoint stores the weights that take a gradient."""
    weights = dict(network.named_parameters())
    if unknown := [module for module in modules if not any(is_within(name, [module]) for name in weights)]:
        raise InputError(f"training.frozen names {unknown[0]}, which the network does not have.")
    frozen = [tensor for name, tensor in weights.items() if tensor.requires_grad and is_within(name, modules)]
    if len(frozen) == sum(tensor.requires_grad for tensor in weights.values()):
        raise InputError("training.frozen leaves nothing to train.")
    for tensor in frozen:
        tensor.requires_grad_(False)
    try:
        yield
    finally:
        for tensor in frozen:
            tensor.requires_grad_(True)


def _fit(network: nn.Module, task: Task[Any], schedule: Schedule, accelerator: Accelerator, progress: Progress) -> None:
    weights = {name: tensor for name, tensor in network.named_parameters() if tensor.requires_grad}
    steps_an_epoch = math.ceil(len(task.groups) / (accelerator.num_processes * schedule.accumulation))
    steps = min(schedule.epochs * steps_an_epoch, schedule.max_steps or sys.maxsize)
    rates = [schedule.learning_rate, schedule.encoder_learning_rate]
    optimizer = torch.optim.AdamW(
        [
            {"params": [tensor for name, tensor in weights.items() if name.startswith(task.slow) == is_slow]}
            for is_slow in (False, True)
        ],
        weight_decay=schedule.weight_decay,
        fused=True,
    )
    prepared, optimizer = accelerator.prepare(network, optimizer)
    [saved] = broadcast_object_list([progress.load(task.label)])  # only the first machine saves
    state = saved or {"step": 0, "best_score": -math.inf}
    if state["step"]:
        network.load_state_dict(state["weights"], strict=False)
        optimizer.load_state_dict(state["optimizer"])
        if accelerator.scaler is not None:
            accelerator.scaler.load_state_dict(state["scaler"])
    first, saved_at = state["step"], time.monotonic()
    batches = _batches(task, schedule, accelerator, steps_an_epoch, first)
    bar = tqdm(
        range(first, steps), task.label, steps, initial=first, unit="step", disable=not accelerator.is_main_process
    )
    prepared.train()
    for step in bar:
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * min((step + 1) / (int(WARM_UP_SHARE * steps) + 1), (steps - step) / steps / 0.9, 1)
        loss = 0.0
        for part in range(schedule.accumulation):
            batch = next(batches)
            place = part * accelerator.num_processes + accelerator.process_index
            torch.manual_seed(hash((schedule.seed, step, place)) % 2**32)
            with nullcontext() if part + 1 == schedule.accumulation else accelerator.no_sync(prepared):
                value = task.loss(prepared, batch) / schedule.accumulation
                accelerator.backward(value)
            loss += value.item()
        accelerator.clip_grad_norm_(weights.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        bar.set_postfix(loss=f"{loss:.3f}", refresh=False)
        accelerator.log({f"{task.label}/loss": loss}, step=step)

        state["step"] = step + 1
        if task.score is not None and (state["step"] % steps_an_epoch == 0 or state["step"] == steps):
            network.eval()
            score = task.score()
            prepared.train()
            accelerator.log({f"{task.label}/dev": score}, step=step)
            logger.info("%s, step %d: %.1f on the held-out stories", task.label, step + 1, 100 * score)
            if score > state["best_score"]:
                state |= {
                    "best_score": score,
                    "best_step": step + 1,
                    "best": {name: each.detach().cpu().clone() for name, each in weights.items()},
                }
            if schedule.patience and step + 1 - state["best_step"] >= schedule.patience * steps_an_epoch:
                state["step"] = steps
        is_due = time.monotonic() - saved_at >= schedule.save_seconds
        if accelerator.is_main_process and (is_due or state["step"] == steps):
            scaler = accelerator.scaler and accelerator.scaler.state_dict()
            progress.save(
                task.label, state | {"weights": weights, "optimizer": optimizer.state_dict(), "scaler": scaler}
            )
            saved_at = time.monotonic()
        if state["step"] == steps:
            break
    network.load_state_dict(state.get("best", {}), strict=False)
    accelerator.unwrap_model(prepared, keep_fp32_wrapper=False).eval()
    accelerator.free_memory()


def _batches(
    task: Task[Any], schedule: Schedule, accelerator: Accelerator, steps_an_epoch: int, first_step: int
) -> Iterator[Any]:
    """This process's batches. The groups are shuffled in every epoch, whose last step is filled up from its first."""
    order, count = [], len(task.groups)
    for epoch in range(schedule.epochs):
        shuffled = random.Random(f"{schedule.seed} {epoch}").sample(range(count), count)
        slots = steps_an_epoch * schedule.accumulation * accelerator.num_processes
        order += [shuffled[slot % count] for slot in range(slots)]
    own = list(enumerate(task.groups[index] for index in order))[accelerator.process_index :: accelerator.num_processes]
    loader: DataLoader[Any] = DataLoader(
        own[first_step * schedule.accumulation :],  # type: ignore[arg-type]
        collate_fn=partial(_collate_seeded, task.collate, schedule.seed),
        num_workers=schedule.workers,
    )
    for batch in loader:
        yield send_to_device(batch, accelerator.device)


def _collate_seeded[Group](collate: Callable[[Group], Any], seed: int, drawn: Sequence[tuple[int, Group]]) -> Any:
    """A batch's augmentation follows from its place in the run, whichever worker makes it."""
    [(place, group)] = drawn
    random.seed(f"{seed} {place}")
    return collate(group)


def group_by_length(lengths: Sequence[int], size: int) -> list[list[int]]:
    """Indices in groups of like length, which need little padding."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    return [order[start : start + size] for start in range(0, len(order), size)]
