"""Jobs on a ZeroGPU Space, where each use of the GPU is booked ahead and comes out of the visitor's daily quota."""

import inspect
import math
from collections.abc import Generator, Iterator, Mapping, Sequence
from typing import Any

import gradio as gr
import spaces
import torch
from markupsafe import Markup

from fsr import limits
from fsr.answering.passages import MAX_PASSAGES
from fsr.errors import FSRError, InputError, located
from fsr.formats.sheet import Sheet
from fsr.language.annotator import Annotator
from fsr.language.options import read_options
from fsr.reader import Reader
from fsr.types import Item
from fsr.ui.turns import Job, in_steps

# A booking must fit in what is left of a quota, and a job that outlasts it may be aborted. These are guesses.
START_SECONDS, SECONDS_A_PASSAGE, PARSED_CHARACTERS_A_SECOND, MAX_SECONDS = 10, 0.3, 10_000, 60
CHARACTERS_A_PASSAGE = 1_200  # that the next passage does not share
# A spent quota, a full queue or an aborted job. `spaces` has its own class from 0.52, and a Space picks the release.
_REFUSALS = (gr.Error, getattr(spaces.zero, "ZeroGPUException", gr.Error))


class ZeroGpu:
    """Runs jobs in a forked process that has the GPU. Make it, and load its readers, before the page is launched."""

    def __init__(self, readers: Mapping[str, Reader]) -> None:
        self._readers = readers
        for reader in readers.values():
            if reader.network.decoder is not None:  # what a forked process loads is lost with it
                reader.network.decoder.load()
        # Outside that process the weights on the GPU cannot be read, so parsing gets its own on the CPU.
        self.parser = Reader(next(iter(readers.values())).network, Annotator(torch.device("cpu")))

        def on_gpu(seconds: int, job: Job, model: str, *arguments: Any) -> Iterator[Any]:
            try:
                yield from in_steps(job, readers[model], *arguments)
            except FSRError as error:  # of an error that is raised, `spaces` passes on only the class's name
                yield error

        self._on_gpu = spaces.GPU(on_gpu, duration=lambda seconds, *_: seconds)

    def in_steps(self, job: Job, model: str, *arguments: Any) -> Generator[Any, None, None]:
        """As `turns.in_steps`. Bad input is refused before a GPU is asked for."""
        named = inspect.signature(job).bind(None, None, *arguments).arguments
        items = _answerable_items(self._readers[model], named)
        seconds = estimate_seconds(items, read_all=bool(named.get("read_all")), check=bool(named.get("check")))
        try:
            for step in self._on_gpu(seconds, job, model, *arguments):
                if isinstance(step, FSRError):
                    raise step
                yield step
        except _REFUSALS as error:
            detail = getattr(error, "detail", vars(error))
            raise FSRError(f"{detail['title']}: {Markup(detail['message']).striptags()}") from None


def estimate_seconds(items: Sequence[Item], *, read_all: bool = False, check: bool = False) -> int:
    """How long to book the GPU for."""
    passages = [math.ceil(len(item.story) / CHARACTERS_A_PASSAGE) for item in items]
    read = sum(count if read_all else min(count, MAX_PASSAGES) for count in passages) * (3 if check else 1)
    parsed = sum(map(len, {item.story for item in items}))
    return min(MAX_SECONDS, math.ceil(START_SECONDS + SECONDS_A_PASSAGE * read + parsed / PARSED_CHARACTERS_A_SECOND))


def _answerable_items(reader: Reader, arguments: Mapping[str, Any]) -> list[Item]:
    """A job's questions. A sheet is refused if none of them can be answered, and a call of the API if any cannot."""
    if "question" in arguments:
        return [_checked(reader, Item(arguments["story"], arguments["question"]))]
    items, faults = [], []
    for place, question in enumerate(arguments.get("questions", ()), start=1):
        with located(f"Question {place}"):
            items.append(_checked(reader, Item(arguments["story"], question)))
    for sheet in (each for each in arguments.values() if isinstance(each, Sheet)):
        for place, item in enumerate(sheet.items, start=1):
            try:
                with located(f"Question {item.number or place}"):
                    items.append(_checked(reader, item))
            except InputError as fault:
                faults.append(fault)
    if faults and not items:
        raise faults[0]
    return items


def _checked(reader: Reader, item: Item) -> Item:
    limits.check_item(item)
    reader.network.packer.pack("", item.question.text, read_options(item.question.options).plain)  # too long even so?
    return item
