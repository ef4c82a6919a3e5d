"""The Python interface, on which the command line and the page stand."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import torch

from fsr import limits
from fsr.answering.session import StorySession
from fsr.errors import InputError, located
from fsr.language.annotator import Annotator
from fsr.model.checkpoint import find_checkpoint, load_checkpoint
from fsr.model.networks import Network
from fsr.nn.devices import choose_device
from fsr.types import Analysis, Question, Result, StoryLabel


class Reader:
    """Answers questions about English stories, and parses texts into words, trees and frames.

    >>> reader = Reader.from_pretrained("base")
    >>> reader.ask("Mo fed the duck.", "What did Mo feed?", ["The duck", "The cat"]).answer
    'The duck'
    """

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
        folder, place = find_checkpoint(model), choose_device(device)
        return cls(load_checkpoint(folder, place, precision), Annotator(place, precision))

    def parse(self, text: str, *, pause: Callable[[], None] = lambda: None) -> Analysis:
        """Find the words of `text` with their ancestors, its sentences, and the frames that it evokes.

        `pause` is called between the chunks of a long text, and may raise to stop the work.
        """
        limits.check_story(text)
        return self.annotator.annotate_in_chunks(text, pause)

    def ask(
        self,
        story: str,
        question: str,
        options: Sequence[str] | None = None,
        *,
        read_all: bool = False,
        unanswerable: float | None = None,
    ) -> Result:
        """Choose an option, or with none given a span of the story.

        `read_all` reads every passage of a long story. `unanswerable` is the share of open questions that are expected
        to have no answer; the default suits a worksheet.
        """
        checked = as_question({"question": question, "options": options})
        return self.about(story, read_all=read_all, unanswerable=unanswerable).ask(checked)

    def ask_many(
        self,
        story: str,
        questions: Iterable[Question | Mapping[str, Any] | str],
        *,
        read_all: bool = False,
        unanswerable: float | None = None,
    ) -> list[Result]:
        """Answer each `Question`, `{"question": ..., "options": [...]}` or open question's text."""
        return self.about(story, read_all=read_all, unanswerable=unanswerable).ask_many(as_questions(questions))

    def about(
        self,
        story: str,
        labels: Sequence[StoryLabel] = (),
        *,
        read_all: bool = False,
        unanswerable: float | None = None,
        pause: Callable[[], None] = lambda: None,
    ) -> StorySession:
        """Open a story for questions that are asked one by one. They share its parse and its lowest encoder layers.

        `labels` are the numbers that a worksheet printed beside its paragraphs or lines. `pause` is called between
        passages and between parsed chunks, and may raise to stop the work.
        """
        limits.check_story(story)
        limits.check_share(unanswerable)
        return StorySession(
            story,
            self.network,
            self.annotator,
            labels=labels,
            read_all=read_all,
            unanswerable=unanswerable,
            pause=pause,
        )


def as_questions(given: object) -> list[Question]:
    """Convert and check a list of questions. An error gives the bad one's number, counted from 1."""
    given = _as_builtin(given)
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise InputError("Give a list of questions, even for a single one.")
    questions = []
    for number, each in enumerate(given, start=1):
        with located(f"Question {number}"):
            questions.append(as_question(each))
    return questions


def as_question(given: object) -> Question:
    """Convert and check a `Question`, a mapping with "question" and "options", or an open question's text."""
    if isinstance(given, Question):
        text, options = given.text, given.options
    elif isinstance(given, str):
        text, options = given, ()
    elif isinstance(given, Mapping) and "question" in given:
        text, options = given["question"], given.get("options", ())
    else:
        raise InputError('Give each question as text, as a Question, or as {"question": ..., "options": [...]}.')
    question = Question(_as_builtin(text), _as_builtin(options) or ())
    limits.check_question(question)
    return question


def _as_builtin(value: Any) -> Any:
    """Turn a NumPy or pandas value into Python's own list or string."""
    return value.tolist() if hasattr(value, "tolist") else value
