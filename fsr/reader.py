"""The Python interface, on which the command line and the page stand."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import torch

from fsr import limits
from fsr.errors import InputError
from fsr.explain.attention import name_weights
from fsr.explain.evidence import find_evidence
from fsr.explain.frame_paths import find_paths
from fsr.language.annotator import Annotator
from fsr.model.batch import Example, collate
from fsr.model.checkpoint import find_checkpoint, load_checkpoint
from fsr.model.devices import default_device
from fsr.model.networks import Network
from fsr.model.packing import FIRST_OPTION, QUESTION, STORY, options_to_read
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
        folder, place = find_checkpoint(model), default_device() if device is None else torch.device(device)
        return cls(load_checkpoint(folder, place), Annotator(place))

    def parse(self, text: str) -> Analysis:
        """The words of `text` with their ancestors, its sentences, and the frames that it evokes."""
        limits.check_story(text)
        return self.annotator.annotate([text])[0]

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
        return Reading(story, self.network, self.annotator)


class Reading:
    """One story, with the analyses made so far."""

    def __init__(self, story: str, network: Network, annotator: Annotator) -> None:
        self.story = story
        self._network = network
        self._annotator = annotator
        self._analyses: dict[str, Analysis] = {}

    def analyse(self, texts: Sequence[str]) -> list[Analysis]:
        """Each text is parsed only the first time it is needed."""
        new = [text for text in dict.fromkeys(texts) if text not in self._analyses]
        self._analyses.update(zip(new, self._annotator.annotate(new), strict=True))
        return [self._analyses[text] for text in texts]

    def ask(self, question: Question) -> Result:
        """Each question has its own encoder pass, so its answer never depends on the others."""
        limits.check_question(question)
        options = [option.strip() for option in question.options]
        distinct = options_to_read(options)
        windows = self._network.packer.pack(self.story, question.text, distinct)
        # The story is parsed alone, so that not even rounding depends on which question came first.
        analyses = [*self.analyse([self.story]), *self.analyse([question.text, *distinct])]
        lexicon = self._network.lexicon
        batch = collate([Example(windows, analyses)], lexicon).to(self._network.state_mean.device)
        with torch.inference_mode():
            scores, states, frames = self._network(batch)
        by_text = dict(zip(distinct, scores[0].double().softmax(dim=0).tolist(), strict=True))
        probabilities = [by_text[option] / options.count(option) for option in options]

        best = max(by_text, key=by_text.__getitem__)
        choice = options.index(best)
        tied = tuple(index for index, option in enumerate(options) if by_text[best] - by_text[option] < TIE)
        chosen = distinct.index(best)
        row = next(row for row, window in enumerate(windows) if FIRST_OPTION + chosen in window.parts)
        evidence = find_evidence(windows[row], states[row], analyses[STORY].sentences, chosen)
        return Result(
            question=question.text,
            answer=question.options[choice],
            confidence=probabilities[choice],
            choice=choice,
            options=tuple(map(Option, question.options, probabilities)),
            span=None,
            evidence=evidence,
            unsure=len(tied) > 1 or probabilities[choice] < SURE,
            read=(Span(0, len(self.story)),),
            tied=tied if len(tied) > 1 else (),
            frame_paths=find_paths(
                lexicon, analyses[STORY], analyses[QUESTION], self.analyse(question.options), evidence
            ),
            frame_attention=name_weights(lexicon, frames, analyses),
        )


def _as_question(given: object) -> Question:
    if isinstance(given, Question):
        return given
    if isinstance(given, Mapping) and "question" in given:
        return Question(given["question"], given.get("options") or ())
    raise InputError('Give each question as a Question, or as {"question": ..., "options": [...]}.')
