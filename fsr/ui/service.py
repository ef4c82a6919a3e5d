"""The models that a host offers, and the turns that visitors take on them."""

from __future__ import annotations

import asyncio
import logging
import os
from collections.abc import AsyncGenerator, Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from copy import copy
from functools import partial
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

import torch

from fsr.errors import FSRError, InputError
from fsr.language.syntax import load_pipeline
from fsr.model.checkpoint import SHIPPED, CheckpointConfig, default_model, find_checkpoint
from fsr.nn.devices import choose_device
from fsr.nn.storage import read_folder
from fsr.reader import Reader
from fsr.ui import jobs
from fsr.ui.turns import Job, in_steps

if TYPE_CHECKING:
    from fsr.ui.zero_gpu import ZeroGpu

LOADING_POLL_SECONDS = 0.05
PARSING_JOBS = (jobs.parse_text, jobs.parse_part)  # on ZeroGPU they run on the CPU, and spend no quota

logger = logging.getLogger(__name__)


class Service:
    """Loads the models and runs jobs on them. One thread advances all jobs in turn, so none holds up the others."""

    def __init__(self, models: Sequence[str], device: str | None = None) -> None:
        """The first model is the default. Each is loaded when it is first asked for."""
        names = [Path(model).resolve().name if Path(model).is_dir() else model for model in models]
        labels = [name if name not in names[:place] else f"{name} ({place + 1})" for place, name in enumerate(names)]
        self._folders = dict(zip(labels, map(find_checkpoint, models), strict=True))
        for folder in self._folders.values():
            read_folder(folder, CheckpointConfig)  # a host hears of a bad one now, and not from a visitor
        self._readers: dict[str, Future[Reader]] = {}
        self._lock = Lock()
        self._loader, self._model_thread = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._is_stopping = False
        self._zero_gpu: ZeroGpu | None = None
        if os.environ.get("SPACES_ZERO_GPU", "").lower() in ("1", "t", "true"):
            self._use_zero_gpu(device)
        self._device = choose_device(device)

    @classmethod
    def offering(
        cls, model: str | None = None, others: Sequence[str] | None = None, *, device: str | None = None
    ) -> Service:
        """Offer `model` and `others`. With no others, FSR_MODELS lists them, or else `large` comes with `base`."""
        model = model or default_model()
        listed = others or [name.strip() for name in os.environ.get("FSR_MODELS", "").split(",") if name.strip()]
        return cls(list(dict.fromkeys([model, *(listed or (SHIPPED if model == SHIPPED[0] else ()))])), device)

    @property
    def models(self) -> list[str]:
        return list(self._folders)

    def load(self, model: str | None) -> Future[Reader]:
        """Start to load a model in the background, unless that has begun already. A failed load is tried again."""
        model = model or self.models[0]
        if model not in self.models:
            raise InputError(f"This server offers only these models: {', '.join(self.models)}.")
        with self._lock:
            known = self._readers.get(model)
            if known is None or (known.done() and known.exception()):
                self._readers[model] = self._loader.submit(_in_new_thread, _load, self._folders[model], self._device)
            return self._readers[model]

    async def run(self, job: Job, model: str | None, *arguments: Any) -> AsyncGenerator[Any, None]:
        """Yield the job's outputs, and None while it waits for its model and at its pauses. Closing this stops it."""
        loading = self.load(model)
        while not loading.done():
            self._check_running()
            yield None
            await asyncio.sleep(LOADING_POLL_SECONDS)
        if error := loading.exception():
            raise copy(error) from error  # the original is kept, and its traceback would keep this job's story
        if self._zero_gpu is None or job in PARSING_JOBS:
            reader = self._zero_gpu.parser if self._zero_gpu else loading.result()
            thread, steps = self._model_thread, in_steps(job, reader, *arguments)
        else:
            thread, steps = ThreadPoolExecutor(1), self._zero_gpu.in_steps(job, model or self.models[0], *arguments)
        done = object()
        advance = partial(copy_context().run, lambda: next(steps, done))  # ZeroGPU finds the visitor in the context
        try:
            while True:
                self._check_running()
                if (step := await asyncio.wrap_future(thread.submit(advance))) is done:
                    break
                yield step
        finally:
            thread.submit(steps.close)

    def stop(self) -> None:
        """End every job with an error, at its next pause."""
        self._is_stopping = True

    def _check_running(self) -> None:
        if self._is_stopping:
            raise FSRError("The server is stopping.")

    def _use_zero_gpu(self, device: str | None) -> None:
        """ZeroGPU needs the models to be loaded now and in this thread, where importing `spaces` feigns a GPU."""
        from fsr.ui.zero_gpu import ZeroGpu

        readers = {model: _load(folder, choose_device(device)) for model, folder in self._folders.items()}
        for model, reader in readers.items():
            self._readers[model] = Future()
            self._readers[model].set_result(reader)
        self._zero_gpu = ZeroGpu(readers)


def _in_new_thread(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call `function` in a thread that ends with it, and takes its team of OpenMP threads along.

    Once there are more OpenMP threads than processors, they sleep between products, which slows every answer.
    """
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(function, *arguments).result()


def _load(folder: Path, device: torch.device) -> Reader:
    try:
        reader = Reader.from_pretrained(folder, device=device)
        load_pipeline()
    except FSRError as error:
        logger.error("%s", error)
        raise
    return reader
