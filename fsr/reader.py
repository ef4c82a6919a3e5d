"""The Python interface, on which the command line and the page stand."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import torch

from fsr import limits
from fsr.errors import InputError
from fsr.explain.evidence import find_evidence
from fsr.language.annotator import Annotator
from fsr.model.batch import Example, collate
from fsr.model.checkpoint import find_checkpoint, load_checkpoint
from fsr.model.devices import default_device
from fsr.model.networks import Network
from fsr.model.packing import FIRST_OPTION, options_to_read
from fsr.types import Analysis, Option, Question, Result, Span

# Two options tie when their probabilities differ by less than this.
TIE = 1e-4
# An answer is unsure when the other options together are more likely than it is.
SURE = 0.5


class Reader:
    def __init__(self, network: Network, annotator: Annotator) -> None:
        self.network = network
        self.annotator = annotator

    @classmethod
    def from_pretrained(
        cls, model: str | os.PathLike[str] | None = None, *, device: str | torch.device | None = None
    ) -> Reader:
        """Load `large`, `base`, a checkpoint's folder or a Hub id. The default is FSR_MODEL, or else `large`."""
        network = load_checkpoint(find_checkpoint(model), default_device() if device is None else torch.device(device))
        return cls(network, Annotator())

    def parse(self, text: str) -> Analysis:
        """The words of `text` with their ancestors, its sentences, and the frames that it evokes."""
        limits.check_story(text)
        return self.annotator.annotate(text)

    def ask(self, story: str, question: str, options: Sequence[str] | None = None) -> Result:
        return self.about(story).ask(Question(question, options or ()))

    def ask_many(self, story: str, questions: Iterable[Question | Mapping[str, Any]]) -> list[Result]:
        """Answer each `Question`, or `{"question": ..., "options": [...]}`, and parse the story only once."""
        checked = [_as_question(question) for question in questions]
        for question in checked:
            limits.check_question(question)
        reading = self.about(story)
        return [reading.ask(question) for question in checked]

    def about(self, story: str) -> Reading:
        """A story to ask questions about one by one."""
        limits.check_story(story)
        return Reading(story, self.network, self.annotator.annotate)


class Reading:
    """One story, with the analyses made so far. Nothing of the story outlives this object."""

    def __init__(self, story: str, network: Network, annotate: Callable[[str], Analysis]) -> None:
        self.story = story
        self.parse = cache(annotate)
        self._network = network

    def ask(self, question: Question) -> Result:
        """Each question has its own encoder pass, so its answer never depends on the others."""
        limits.check_question(question)
        options = [option.strip() for option in question.options]
        distinct = options_to_read(options)
        windows = self._network.packer.pack(self.story, question.text, distinct)
        example = Example(windows, [self.parse(text) for text in (self.story, question.text, *distinct)])
        batch = collate([example], self._network.lexicon).to(self._network.state_mean.device)
        with torch.inference_mode():
            scores, states = self._network(batch)
        by_text = dict(zip(distinct, scores[0].double().softmax(dim=0).tolist(), strict=True))
        probabilities = [by_text[option] / options.count(option) for option in options]

        best = max(by_text, key=by_text.__getitem__)
        choice = options.index(best)
        tied = tuple(index for index, option in enumerate(options) if by_text[best] - by_text[option] < TIE)
        chosen = distinct.index(best)
        row = next(row for row, window in enumerate(windows) if FIRST_OPTION + chosen in window.parts)
        return Result(
            question=question.text,
            answer=question.options[choice],
            confidence=probabilities[choice],
            choice=choice,
            options=tuple(map(Option, question.options, probabilities)),
            span=None,
            evidence=find_evidence(windows[row], states[row], self.parse(self.story).sentences, chosen),
            unsure=len(tied) > 1 or probabilities[choice] < SURE,
            read=(Span(0, len(self.story)),),
            tied=tied if len(tied) > 1 else (),
        )


def _as_question(given: object) -> Question:
    if isinstance(given, Question):
        return given
    if isinstance(given, Mapping) and "question" in given:
        return Question(given["question"], given.get("options") or ())
    raise InputError('Give each question as a Question, or as {"question": ..., "options": [...]}.')
