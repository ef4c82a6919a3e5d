"""A story, or the part of it that a question names, as the network reads it passage by passage."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor

from fsr.answering.consultant import Consultant
from fsr.answering.parses import Parses
from fsr.answering.passage_scores import PassageScores
from fsr.answering.passages import MAX_PASSAGES, Passages
from fsr.language.options import read_options
from fsr.model.batch import Example, collate
from fsr.model.networks import Branch, Network
from fsr.model.window_encoder import WindowEncoder
from fsr.types import Question, Result, Span


class Conclusion(NamedTuple):
    """An answer, the passage that counted most, and the answers with each branch off where those were asked for."""

    result: Result
    best: PassageScores | None = None
    without: Sequence[Result] = ()


class Pass(NamedTuple):
    """One encoder pass over a passage. `scores` are with all branches on, and then with each that was asked for off."""

    passage: Span
    scores: list[PassageScores]
    states: Tensor | None


class Workspace:
    """What the readings of one story share: its parses and lowest layers, and the calibration for its share."""

    def __init__(
        self, network: Network, parses: Parses, read_all: bool, unanswerable: float | None, pause: Callable[[], None]
    ) -> None:
        self.network, self.parses, self.read_all, self.pause = network, parses, read_all, pause
        self.packer = network.packer.remembering()
        self.windows = WindowEncoder(network.encoder, network.config)
        self.calibration = deepcopy(network.calibration).cpu().double()
        if unanswerable is not None:
            self.calibration.unanswerable.fill_(unanswerable)
        self.decoder = None if network.decoder is None else Consultant(network.decoder, self.windows, pause)


class Reading:
    def __init__(self, story: str, part: Span, workspace: Workspace) -> None:
        self.story, self.part = story, part
        self.passages = Passages(story, workspace.packer, part)
        self.calibration, self.decoder, self.parses = workspace.calibration, workspace.decoder, workspace.parses
        self.reads_all, self.points_at_spans = workspace.read_all, workspace.network.config.open_questions
        self._workspace = workspace

    def rank(self, question: Question) -> list[Span]:
        """The passages that may be read for a question, the most promising first."""
        return self.passages.rank(question)[: None if self.reads_all else MAX_PASSAGES]

    def passage_for(self, question: str, option: str) -> Span:
        """The passage that is likeliest to bear on one option."""
        return self.passages.rank(Question(option, [question]))[0]

    def scan(self, question: Question, passages: Sequence[Span], without: Sequence[Branch] = ()) -> Iterator[Pass]:
        """Each passage is read only when the caller asks for it."""
        workspace, network, plain = self._workspace, self._workspace.network, read_options(question.options).plain
        for passage in passages:
            windows = workspace.packer.pack(self.passages.text(passage), question.text, plain, start=passage.start)
            story = self.parses.of_chunks(self.passages.chunks_of(passage))
            analyses = [story, *self.parses.of_texts(question.text, *plain)]
            example = Example.of(windows, analyses, network.lexicon)
            with torch.inference_mode():
                batch = collate([example]).to(network.device)
                if network.config.has_fixed_states:
                    batch = replace(batch, states=workspace.windows.read_all(windows))
                found = [PassageScores.of(example, analyses, each) for each in network.compare(batch, [None, *without])]
            workspace.pause()
            yield Pass(passage, found, None if batch.states is None else batch.states[0])

    def scan_for_each(self, question: Question) -> tuple[list[Span], list[PassageScores]]:
        """Read the best passage for each option, since each may be told in another place."""
        own = {self.passage_for(question.text, option) for option in question.options}
        passages = sorted({*own, *self.rank(question)[: None if self.reads_all else 1]}, key=lambda each: each.start)
        return passages, [each.scores[0] for each in self.scan(question, passages)]
