"""One story being read."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice

from fsr import limits
from fsr.answering.kinds import answer_by_kind
from fsr.answering.parses import Parses
from fsr.answering.reading import Conclusion, Reading, Workspace
from fsr.answering.scope import Layout
from fsr.answering.selection import judge_options
from fsr.english import implied_options
from fsr.errors import InputError, located
from fsr.explain.attention import name_weights
from fsr.explain.links import find_links
from fsr.language.agreement import agrees_with
from fsr.language.annotator import Annotator
from fsr.language.options import read_options
from fsr.model.networks import Branch, Network
from fsr.nn.pieces import STORY
from fsr.types import Analysis, Kind, Question, Result, Span, StoryLabel
from fsr.wording.answers import follows_up, needs_a_person

# Short texts parse several times as fast together, so a question takes along up to this much of those that follow it.
QUESTIONS_AHEAD, CHARACTERS_AHEAD = 16, 1_500
PARTS_KEPT = 8
_PART_LABEL = re.compile(r"^\s*Part [A-D]\b[\s.:]*")


class StorySession:
    """Answers questions about one story, and keeps its parse and lowest encoder layers between them.

    No answer depends on the other questions, except that a Part B sees the answer before it. `pause` is called after
    each passage read and each chunk parsed, and may raise to stop the work.
    """

    def __init__(
        self,
        story: str,
        network: Network,
        annotator: Annotator,
        *,
        labels: Sequence[StoryLabel] = (),
        read_all: bool = False,
        unanswerable: float | None = None,
        pause: Callable[[], None] = lambda: None,
    ) -> None:
        self.story = story
        self._network = network
        self._parses = Parses(story, annotator, pause)
        self._layout = Layout(story, labels)
        self._workspace = Workspace(network, self._parses, read_all, unanswerable, pause)
        self._reading = lru_cache(PARTS_KEPT)(partial(Reading, story, workspace=self._workspace))

    def ask(self, question: Question) -> Result:
        return self.inquire(question)[0]

    def ask_many(self, questions: Sequence[Question]) -> list[Result]:
        results: list[Result] = []
        for place, question in enumerate(questions, start=1):
            with located(f"Question {place}"):
                following = questions[place : place + QUESTIONS_AHEAD]
                results += self.inquire(question, earlier=results[-1] if results else None, following=following)
        return results

    def inquire(
        self,
        question: Question,
        *,
        without: Sequence[Branch] = (),
        guess: bool = False,
        earlier: Result | None = None,
        following: Iterable[Question] = (),
    ) -> list[Result]:
        """The result, and then, where the heads gave it, a bare answer with each branch in `without` off.

        `earlier` is the answer to the question before it. A question that cannot be answered still gets a guess if
        one option is to be chosen.
        """
        question = self._checked(question)
        if question.text not in self._parses:
            self._parses.of_texts(question.text, *read_options(question.options).plain, *self._texts_ahead(following))
        text = _PART_LABEL.sub("", question.text) or question.text
        is_follow_up, has_earlier = follows_up(question.text), earlier is not None and earlier.answer is not None
        scope = self._layout.scope(self._joined(earlier, text) if is_follow_up and earlier and has_earlier else text)
        lacking: Kind | None = "missing part" if scope.is_missing or (is_follow_up and not has_earlier) else None
        lacking = needs_a_person(text, self.story, question.options) or lacking
        if lacking and (lacking == "sorting" or not question.options):
            unanswered = Result(question=question.text, answer=None, confidence=0.0, unsure=True, story=self.story)
            return [replace(unanswered, kind=lacking, status="unsupported")]
        asked = Question(scope.question, question.options)
        conclusion = answer_by_kind(self._reading(scope.span), self._layout, asked, without, guess=guess)
        result = self._explain(question, conclusion, scope.span)
        if lacking:
            return [replace(result, kind=lacking, status="unsupported", unsure=True)]
        return [result, *(replace(each, question=question.text) for each in conclusion.without)]

    def judge(self, question: Question, options: Sequence[int]) -> list[float]:
        """For each of those options, the probability that it is right, whatever the others are."""
        scope = self._layout.scope(question.text)
        judged = judge_options(self._reading(scope.span), Question(scope.question, question.options), options)
        return judged.odds[list(options)].sigmoid().tolist()

    def agrees(self, question: str, answer: str, key: str) -> bool:
        """Whether an open answer means what its key does. With a decoder, a paraphrase does too."""
        decoder = self._network.decoder
        return agrees_with(answer, key, question, decoder and decoder.entails)

    @property
    def chunks(self) -> Sequence[Span]:
        """The parts in which the story is parsed, each of which `analyse_story` takes."""
        return self._reading(self._layout.whole).passages.chunks

    def analyse_story(self, part: Span | None = None) -> Analysis:
        """A long story is parsed chunk by chunk, and only where it is needed."""
        whole = self._layout.whole
        return self._parses.of_chunks(self._reading(whole).passages.chunks_of(part or whole))

    def analyse_question(self, question: Question) -> list[Analysis]:
        """The question's analysis, and then each option's, with offsets into the option as it was given."""
        return self._parses.of_texts(question.text, *question.options)

    def _joined(self, earlier: Result, text: str) -> str:
        """A Part B with its Part A and that one's answer before it. It asks about all of the story again."""
        before = self._layout.scope(_PART_LABEL.sub("", earlier.question)).question
        return f"{before} {earlier.answer}"[-limits.MAX_QUESTION_CHARACTERS // 2 :] + f" {text}"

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

    def _explain(self, question: Question, conclusion: Conclusion, scope: Span) -> Result:
        """The result for the question as it was asked. Links are found only within the passage that counted most."""
        result, best, lexicon = conclusion.result, conclusion.best, self._network.lexicon
        result = replace(
            result, question=question.text, story=self.story, scope=None if scope == self._layout.whole else scope
        )
        if best is None:
            return result
        asked, *offered = self.analyse_question(question)
        chosen = offered[result.choices[0]] if len(result.choices) == 1 else None
        inside = tuple(each for each in result.support if best.extent.start <= each.start < best.extent.end)
        return replace(
            result,
            frame_paths=find_links(lexicon, best.analyses[STORY], asked, chosen, replace(result, support=inside)),
            frame_attention=name_weights(lexicon, best.frames),
        )
