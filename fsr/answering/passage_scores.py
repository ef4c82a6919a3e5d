"""The network's scores for one question in one passage. They are small, so the passage's states need not be kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from torch import Tensor

from fsr.answering.spans import Candidate, best_spans, decode_spans
from fsr.explain.evidence import weigh_sentences
from fsr.explain.support import find_supports
from fsr.model.batch import Example
from fsr.model.frame_branch import Represented
from fsr.model.networks import BatchScores
from fsr.model.span_head import SpanScores
from fsr.nn.pieces import STORY
from fsr.types import Analysis, Span


class SpanLook(NamedTuple):
    """An open question's candidates and calibrated scores, after the decoder's second look."""

    candidates: Sequence[Candidate]
    features: Tensor
    verdict_logits: Tensor
    right: Tensor  # the probability that the best span is right, if the story has an answer


@dataclass(frozen=True)
class PassageScores:
    analyses: Sequence[Analysis]  # of the passage, the question, and then each option
    options: Tensor  # (options,)
    truths: Tensor | None
    verdict: Tensor | None  # (3,)
    candidates: Sequence[Candidate]  # of an open question
    supports: Sequence[tuple[Span, ...] | None]  # for each option; see `find_supports`
    sentence_weights: Tensor  # (options, sentences), with one row for an open question
    frames: Represented | None
    likeness: Tensor | None = None  # (1 + options, sentences): of the question's states, and of each option's
    spans: Sequence[Candidate] = ()  # the likeliest of an open question, each with only its own probability
    look: SpanLook | None = None

    @staticmethod
    def of(example: Example, analyses: Sequence[Analysis], scores: BatchScores) -> "PassageScores":
        """`scores` are of a batch that holds only `example`."""
        story, count = analyses[STORY], example.option_count
        spans = None if scores.spans is None else SpanScores(*(each.cpu() for each in scores.spans))
        tables = [
            None if spans is None else spans.probabilities(row, len(story.words)) for row in range(len(example.windows))
        ]
        table = None if count else tables[0]
        sentence_weights, likeness = weigh_sentences(
            example.windows, story, scores.states.encoded.cpu(), None if spans is None else spans.pieces
        )
        return PassageScores(
            analyses=analyses,
            options=scores.options[0, :count].cpu().double(),
            truths=None if scores.truths is None else scores.truths[0, :count].cpu().double(),
            verdict=None if scores.verdicts is None else scores.verdicts[0].cpu().double(),
            candidates=[] if table is None else decode_spans(table, story.words),
            supports=find_supports(analyses, tables),
            sentence_weights=sentence_weights,
            frames=scores.frames,
            likeness=likeness,
            spans=[] if table is None else best_spans(table, story.words),
        )

    @property
    def extent(self) -> Span:
        """Where the passage's text stands in the story."""
        sentences = self.analyses[STORY].sentences
        return Span(sentences[0].start, sentences[-1].end)

    @property
    def option_odds(self) -> Tensor:
        """The log odds that each option is right. A checkpoint with no truth head has only their relative scores."""
        return self.options - self.options.mean() if self.truths is None else self.truths

    @property
    def odds(self) -> Tensor:
        """The log odds that some option is right."""
        return self.option_odds.logsumexp(dim=0)

    @property
    def span_probability(self) -> float:
        return self.candidates[0].probability if self.candidates else 0.0
