"""What a killed run needs to go on from: one file for each stage, replaced atomically."""

import io
import shutil
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from pydantic import BaseModel

from fsr.paths import cache_folder, digest, write_atomically


class Progress:
    """`run` is anything that tells this run from every other, so the same command finds it again."""

    def __init__(self, *run: object) -> None:
        self._folder = cache_folder("progress") / digest(repr(run).encode())

    @classmethod
    def of_run(cls, recipe: BaseModel, data: object, output: Path, accelerator: Accelerator) -> "Progress":
        machines = accelerator.num_processes, accelerator.mixed_precision
        return cls(recipe.model_dump(exclude={"test"}), data, output.resolve(), machines)

    def load(self, stage: str) -> dict[str, Any] | None:
        path = self._path(stage)
        return torch.load(path, map_location="cpu", weights_only=True) if path.exists() else None

    def save(self, stage: str, state: dict[str, Any]) -> None:
        buffer = io.BytesIO()
        torch.save(state, buffer)
        write_atomically(self._path(stage), buffer.getvalue())

    def forget(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _path(self, stage: str) -> Path:
        return self._folder / f"{digest(stage.encode())}.pt"
