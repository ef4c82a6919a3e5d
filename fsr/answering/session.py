"""One story being read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from itertools import islice

import torch

from fsr import limits
from fsr.answering.choices import choose_option
from fsr.answering.open_questions import choose_span
from fsr.answering.passage_scores import PassageScores
from fsr.answering.passages import Passages, merge
from fsr.english import implied_options
from fsr.errors import InputError, located
from fsr.explain.attention import name_weights
from fsr.explain.links import find_links
from fsr.language.annotator import Annotator
from fsr.language.joining import join_analyses
from fsr.language.options import Options, read_options
from fsr.model.batch import Example, collate
from fsr.model.networks import Branch, Network
from fsr.model.window_encoder import WindowEncoder
from fsr.nn.pieces import STORY
from fsr.types import Analysis, Question, Result, Span

# Of a longer story, only this many of the most promising passages are read, unless all are asked for.
MAX_PASSAGES = 4
# Short texts parse several times as fast together, so a question takes along up to this much of those that follow it.
QUESTIONS_AHEAD, CHARACTERS_AHEAD = 16, 1_500


class StorySession:
    """Answers questions about one story, and keeps its parse and lowest encoder layers between them.

    No answer depends on the other questions. `pause` is called after each passage read and each chunk parsed, and may
    raise to stop the work.
    """

    def __init__(
        self,
        story: str,
        network: Network,
        annotator: Annotator,
        *,
        read_all: bool = False,
        unanswerable: float | None = None,
        pause: Callable[[], None] = lambda: None,
    ) -> None:
        self.story = story
        self._pause = pause
        self._network = network
        self._annotator = annotator
        self._read_all = read_all
        self._passages = Passages(story, network.packer)
        self._windows = WindowEncoder(network.encoder, network.config)
        self._calibration = deepcopy(network.calibration).cpu().double()
        if unanswerable is not None:
            self._calibration.unanswerable.fill_(unanswerable)
        self._analyses: dict[str, Analysis] = {}

    def ask(self, question: Question) -> Result:
        return self.inquire(question)[0]

    def ask_many(self, questions: Sequence[Question]) -> list[Result]:
        results = []
        for place, question in enumerate(questions, start=1):
            with located(f"Question {place}"):
                results += self.inquire(question, following=questions[place : place + QUESTIONS_AHEAD])
        return results

    def inquire(
        self,
        question: Question,
        *,
        without: Sequence[Branch] = (),
        guess: bool = False,
        following: Iterable[Question] = (),
    ) -> list[Result]:
        """The result, and then a bare answer with each branch in `without` off, from the same encoder passes."""
        question = self._checked(question)
        network, options = self._network, read_options(question.options)
        if question.text not in self._analyses:
            self._analyse(question.text, *options.plain, *self._texts_ahead(following))
        passages = self._passages.rank(question)[: None if self._read_all else MAX_PASSAGES]
        switched_off = [None, *without]
        found: list[list[PassageScores]] = [[] for _ in switched_off]
        for passage in passages:
            windows = network.packer.pack(
                self._passages.text(passage), question.text, options.plain, start=passage.start
            )
            analyses = [self.analyse_story(passage), *self._analyse(question.text, *options.plain)]
            example = Example.of(windows, analyses, network.lexicon)
            with torch.inference_mode():
                batch = collate([example]).to(network.device)
                if network.config.has_fixed_states:
                    batch = replace(batch, states=self._windows.read_all(windows))
                for own, scores in zip(found, network.compare(batch, switched_off), strict=True):
                    own.append(PassageScores.of(example, analyses, scores))
            self._pause()
        read = merge(passages)
        (result, best), *others = (self._conclude(question, options, own, read, guess) for own in found)
        return [
            self._explain(question, replace(result, read=read, story=self.story), best),
            *(other for other, _ in others),
        ]

    @property
    def chunks(self) -> Sequence[Span]:
        """The parts in which the story is parsed, each of which `analyse_story` takes."""
        return self._passages.chunks

    def analyse_story(self, part: Span | None = None) -> Analysis:
        """A long story is parsed chunk by chunk, and only where it is needed."""
        parts = []
        for chunk in self._passages.chunks_of(part or Span(0, len(self.story))):
            text = self._passages.text(chunk)
            is_new = text not in self._analyses
            parts.append((chunk.start, self._analyse(text)[0]))
            if is_new:
                self._pause()
        return parts[0][1] if len(self._passages.chunks) == 1 else join_analyses(parts)

    def analyse_question(self, question: Question) -> list[Analysis]:
        """The question's analysis, and then each option's, with offsets into the option as it was given."""
        return self._analyse(question.text, *question.options)

    def _analyse(self, *texts: str) -> list[Analysis]:
        if new := [text for text in dict.fromkeys(texts) if text not in self._analyses]:
            self._analyses.update(zip(new, self._annotator.annotate(new), strict=True))
        return [self._analyses[text] for text in texts]

    def _texts_ahead(self, questions: Iterable[Question]) -> list[str]:
        texts: list[str] = []
        for question in islice(questions, QUESTIONS_AHEAD):
            with suppress(InputError):  # it is refused when its turn comes
                texts += [question.text, *read_options(self._checked(question).options).plain]
            if sum(map(len, texts)) > CHARACTERS_AHEAD:
                break
        return texts

    def _checked(self, question: Question) -> Question:
        limits.check_question(question)
        question = Question(question.text, question.options or implied_options(question.text))
        if not question.options and not self._network.config.open_questions:
            raise InputError("The question has no options, and this checkpoint was not trained on open questions.")
        return question

    def _conclude(
        self, question: Question, options: Options, found: Sequence[PassageScores], read: tuple[Span, ...], guess: bool
    ) -> tuple[Result, PassageScores]:
        if question.options:
            return choose_option(question, options, found, self._calibration, guess=guess)
        read_whole = read == (Span(0, len(self.story)),)
        return choose_span(self.story, question, found, self._calibration, read_whole=read_whole)

    def _explain(self, question: Question, result: Result, best: PassageScores) -> Result:
        lexicon = self._network.lexicon
        asked, *offered = self.analyse_question(question)
        chosen = None if result.choice is None else offered[result.choice]
        return replace(
            result,
            frame_paths=find_links(lexicon, best.analyses[STORY], asked, chosen, result),
            frame_attention=name_weights(lexicon, best.frames),
        )
