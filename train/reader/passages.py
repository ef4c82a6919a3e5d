"""What a network reads of a question: one passage of its story, its text and its options. Nothing here has a key."""

import random
from dataclasses import dataclass

from fsr.answering.passages import Passages
from fsr.language.joining import join_analyses
from fsr.language.options import Options, read_options
from fsr.model.packing import Packer
from fsr.nn.pieces import Window
from fsr.types import Analysis, Question, Span
from train.data.annotations import AnnotationCache
from train.reader.controls import CONTROLS
from train.recipe import Control


@dataclass(frozen=True, eq=False)
class Passage:
    """Offsets are into the whole story, which is parsed chunk by chunk as in a `StorySession`."""

    story: str
    chunks: tuple[Span, ...]
    question: str
    options: Options
    control: Control | None

    @property
    def span(self) -> Span:
        return Span(self.chunks[0].start, self.chunks[-1].end)

    @property
    def text(self) -> str:
        return self.story[self.span.start : self.span.end]

    @property
    def texts(self) -> list[str]:
        """All that must be annotated: the chunks, the question and the options."""
        return [*(self.story[chunk.start : chunk.end] for chunk in self.chunks), self.question, *self.options.plain]

    def holds(self, span: Span) -> bool:
        return self.span.start <= span.start and span.end <= self.span.end

    def pack(self, packer: Packer) -> list[Window]:
        return packer.pack(self.text, self.question, self.options.plain, start=self.span.start)

    def analyse(self, annotations: AnnotationCache) -> list[Analysis]:
        """The parses of the passage, the question and the options, shuffled if it has a control."""
        analyses, count = [annotations[text] for text in self.texts], len(self.chunks)
        if self.span != Span(0, len(self.story)) or count > 1:
            parts = [(chunk.start, analysis) for chunk, analysis in zip(self.chunks, analyses, strict=False)]
            analyses = [join_analyses(parts), *analyses[count:]]
        if self.control is None:
            return analyses
        return CONTROLS[self.control](analyses, random.Random(self.text + self.question))


def rank_passages(passages: Passages, question: Question, control: Control | None) -> list[Passage]:
    """The most promising first, as for a user's question."""
    options = read_options(question.options)
    return [
        Passage(passages.story, tuple(passages.chunks_of(span)), question.text, options, control)
        for span in passages.rank(question)
    ]
