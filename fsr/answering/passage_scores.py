"""The network's scores for one question in one passage. They are small, so the passage's states need not be kept."""

from collections.abc import Sequence
from dataclasses import dataclass

from torch import Tensor

from fsr.answering.spans import Candidate, decode_spans
from fsr.explain.evidence import weigh_sentences
from fsr.explain.support import find_supports
from fsr.model.batch import Example
from fsr.model.frame_branch import Represented
from fsr.model.networks import BatchScores
from fsr.model.span_head import SpanScores
from fsr.nn.pieces import STORY
from fsr.types import Analysis, Span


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

    @staticmethod
    def of(example: Example, analyses: Sequence[Analysis], scores: BatchScores) -> "PassageScores":
        """`scores` are of a batch that holds only `example`."""
        story, count = analyses[STORY], example.option_count
        spans = None if scores.spans is None else SpanScores(*(each.cpu() for each in scores.spans))
        tables = [
            None if spans is None else spans.probabilities(row, len(story.words)) for row in range(len(example.windows))
        ]
        return PassageScores(
            analyses=analyses,
            options=scores.options[0, :count].cpu().double(),
            truths=None if scores.truths is None else scores.truths[0, :count].cpu().double(),
            verdict=None if scores.verdicts is None else scores.verdicts[0].cpu().double(),
            candidates=[] if count or tables[0] is None else decode_spans(tables[0], story.words),
            supports=find_supports(analyses, tables),
            sentence_weights=weigh_sentences(
                example.windows, story, scores.states.encoded.cpu(), None if spans is None else spans.pieces
            ),
            frames=scores.frames,
        )

    @property
    def odds(self) -> Tensor:
        """The log odds that some option is right. A checkpoint with no truth head has only their relative scores."""
        return (self.options - self.options.mean() if self.truths is None else self.truths).logsumexp(dim=0)

    @property
    def span_probability(self) -> float:
        return self.candidates[0].probability if self.candidates else 0.0
