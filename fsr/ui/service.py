"""The models that a host offers, and the turns that visitors take on them."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from threading import Lock
from typing import Any

from fsr.errors import FSRError, InputError
from fsr.language.syntax import load_pipeline
from fsr.model.checkpoint import SHIPPED, CheckpointConfig, default_model, find_checkpoint
from fsr.nn.storage import read_folder
from fsr.reader import Reader
from fsr.ui.turns import Job, in_steps

logger = logging.getLogger(__name__)


class Service:
    """One thread does all the reading, a step at a time in order of arrival, so no long job holds up a short one."""

    def __init__(self, models: Sequence[str]) -> None:
        """The first model is the default, and starts to load at once. The others load when they are first chosen."""
        names = [Path(model).resolve().name if Path(model).is_dir() else model for model in models]
        labels = [name if name not in names[:place] else f"{name} ({place + 1})" for place, name in enumerate(names)]
        self._folders = dict(zip(labels, map(find_checkpoint, models), strict=True))
        for folder in self._folders.values():
            read_folder(folder, CheckpointConfig)  # a host hears of a bad one now, and not from a visitor
        self._readers: dict[str, Future[Reader]] = {}
        self._lock = Lock()
        self._loader, self._reading = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._run = self._in_turns
        if os.environ.get("SPACES_ZERO_GPU", "").lower() in ("1", "t", "true"):
            self._use_zero_gpu()
        self.load(None)

    @classmethod
    def offering(cls, model: str | None = None, others: Sequence[str] | None = None) -> Service:
        """Beside `model`: `others`, else those in FSR_MODELS, else `base` if the model is `large`."""
        model = model or default_model()
        listed = others or [name.strip() for name in os.environ.get("FSR_MODELS", "").split(",") if name.strip()]
        return cls(list(dict.fromkeys([model, *(listed or (SHIPPED if model == SHIPPED[0] else ()))])))

    @property
    def models(self) -> list[str]:
        return list(self._folders)

    def load(self, model: str | None) -> Future[Reader]:
        """A load that failed is tried again."""
        model = model or self.models[0]
        if model not in self.models:
            raise InputError(f"This server offers only these models: {', '.join(self.models)}.")
        with self._lock:
            known = self._readers.get(model)
            if known is None or (known.done() and known.exception()):
                self._readers[model] = self._loader.submit(_in_new_thread, _load, self._folders[model])
            return self._readers[model]

    def run(self, job: Job, model: str | None, *arguments: Any) -> Iterator[Any]:
        self.load(model).result()
        yield from self._run(job, model, *arguments)

    def _in_turns(self, job: Job, model: str | None, *arguments: Any) -> Iterator[Any]:
        steps, done = in_steps(job, self.load(model).result(), *arguments), object()
        try:
            while (step := self._reading.submit(next, steps, done).result()) is not done:
                yield step
        finally:
            self._reading.submit(steps.close)

    def _use_zero_gpu(self) -> None:
        """ZeroGPU runs a job in a forked process that has the GPU, and needs the models to be loaded at start-up."""
        import spaces

        readers = {model: _load(folder) for model, folder in self._folders.items()}
        for model, reader in readers.items():
            self._readers[model] = Future()
            self._readers[model].set_result(reader)

        def on_gpu(job: Job, model: str | None, *arguments: Any) -> Iterator[Any]:
            yield from in_steps(job, readers[model or self.models[0]], *arguments)

        self._run = spaces.GPU(on_gpu)


def _in_new_thread(function: Callable[..., Any], *arguments: Any) -> Any:
    """Each thread that uses torch keeps a team of OpenMP threads until it ends.

    Once there are more of those than processors, they sleep between products, which slows every answer.
    """
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(function, *arguments).result()


def _load(folder: Path) -> Reader:
    try:
        reader = Reader.from_pretrained(folder)
        load_pipeline()
    except FSRError as error:
        logger.error("%s", error)
        raise
    return reader
