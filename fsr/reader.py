"""The Python interface, on which the command line and the page stand."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import torch

from fsr import limits
from fsr.answering.session import StorySession
from fsr.answering.steps import finish
from fsr.errors import InputError
from fsr.language.annotator import Annotator
from fsr.model.checkpoint import find_checkpoint, load_checkpoint
from fsr.model.networks import Network
from fsr.nn.devices import default_device
from fsr.types import Analysis, Question, Result


class Reader:
    def __init__(self, network: Network, annotator: Annotator) -> None:
        self.network = network
        self.annotator = annotator

    @classmethod
    def from_pretrained(
        cls,
        model: str | os.PathLike[str] | None = None,
        *,
        device: str | torch.device | None = None,
        precision: str | None = None,
    ) -> Reader:
        """Load `large`, `base`, a checkpoint's folder or a Hub id. The default is FSR_MODEL, or else `large`."""
        folder, place = find_checkpoint(model), default_device() if device is None else torch.device(device)
        return cls(load_checkpoint(folder, place, precision), Annotator(place))

    def parse(self, text: str) -> Analysis:
        """The words of `text` with their ancestors, its sentences, and the frames that it evokes."""
        limits.check_story(text)
        return self.annotator.annotate([text])[0]

    def ask(self, story: str, question: str, options: Sequence[str] | None = None, *, read_all: bool = False) -> Result:
        """With no options, the answer is a span of the story, or None. `read_all` leaves no part of it unread."""
        return self.ask_many(story, [Question(question, options or ())], read_all=read_all)[0]

    def ask_many(
        self, story: str, questions: Iterable[Question | Mapping[str, Any] | str], *, read_all: bool = False
    ) -> list[Result]:
        """Answer each `Question`, `{"question": ..., "options": [...]}` or open question's text."""
        return finish(self.about(story, read_all=read_all).inquire_all(as_questions(questions)))

    def about(self, story: str, *, read_all: bool = False) -> StorySession:
        """A story to ask questions about one by one. They share its parse, and its lowest encoder layers."""
        limits.check_story(story)
        return StorySession(story, self.network, self.annotator, read_all=read_all)


def as_questions(given: Iterable[object]) -> list[Question]:
    """All are checked before any is answered."""
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise InputError("Give a list of questions, even for a single one.")
    questions = list(map(_as_question, given))
    for question in questions:
        limits.check_question(question)
    return questions


def _as_question(given: object) -> Question:
    if isinstance(given, Question):
        return given
    if isinstance(given, str):
        return Question(given)
    if isinstance(given, Mapping) and "question" in given:
        return Question(given["question"], given.get("options") or ())
    raise InputError('Give each question as text, as a Question, or as {"question": ..., "options": [...]}.')
