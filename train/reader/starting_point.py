"""The checkpoint that a run starts from, and what it was trained on."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import torch
from pydantic import BaseModel, ValidationError

from fsr.errors import DownloadError
from fsr.model.checkpoint import SHIPPED, find_checkpoint, load_checkpoint
from fsr.model.config import ModelConfig
from fsr.nn import hub
from fsr.nn.storage import WEIGHTS_FILE, own_tensors
from fsr.paths import digest
from train.card import RESULTS_FILE
from train.data.datasets import Source


def fingerprint(story: str) -> str:
    """A short hash, which ignores case and white space."""
    return digest("".join(story.casefold().split()).encode())[:10]


class History(BaseModel):
    """The part of results.json that says what the weights were trained on."""

    sources: list[Source] = []
    stories: str | None = None  # their fingerprints, between spaces; None where they are not known


class StartingPoint:
    def __init__(self, name: str) -> None:
        folder = find_checkpoint(name)
        network = load_checkpoint(folder, torch.device("cpu"))
        self.name = name
        self.config = network.config
        self.tensors = own_tensors(network)
        self.checksum = digest((folder / WEIGHTS_FILE).read_bytes())
        history = _read_history(name, folder)
        self.sources = history.sources
        self.stories = None if history.stories is None else frozenset(history.stories.split())

    def reads_like(self, model: ModelConfig) -> bool:
        """Whether its heads and calibration mean the same in `model`, if their shapes fit."""

        def reading(config: ModelConfig) -> tuple[object, ...]:
            encoder = config.encoder
            return Path(encoder.name).resolve(), encoder.recurrent, config.architecture, config.packer, config.template

        return reading(self.config) == reading(model)

    def may_have_seen(self, story: str) -> bool:
        """True of every story, where the checkpoint does not list its own."""
        return self.stories is None or fingerprint(story) in self.stories


def extend_history(start: StartingPoint | None, sources: Iterable[Source], stories: Iterable[str]) -> History:
    """The history of weights that go on from `start`, and train on these."""
    earlier = frozenset() if start is None else start.stories
    return History(
        sources=list(dict.fromkeys([*sources, *(start.sources if start else ())])),
        stories=None if earlier is None else " ".join(sorted(earlier | set(map(fingerprint, set(stories))))),
    )


def _read_history(name: str, folder: Path) -> History:
    with suppress(OSError, ValidationError, DownloadError):
        if name not in SHIPPED and not Path(name).expanduser().is_dir():  # a reader's download leaves this file out
            folder = hub.download(name, revision=folder.name, files=[RESULTS_FILE])
        return History.model_validate_json((folder / RESULTS_FILE).read_bytes())
    return History()
