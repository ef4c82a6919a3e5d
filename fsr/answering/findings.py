"""What the network finds in one passage. It is small, so the passage's states need not be kept."""

from collections.abc import Sequence
from dataclasses import dataclass

from torch import Tensor

from fsr.answering.spans import Candidate, decode_spans
from fsr.explain.evidence import weigh_sentences
from fsr.model.batch import Example
from fsr.model.frame_branch import Represented
from fsr.model.networks import Output
from fsr.nn.pieces import STORY
from fsr.types import Analysis


@dataclass(frozen=True)
class PassageScores:
    analyses: Sequence[Analysis]
    scores: Tensor  # (options,)
    truths: Tensor | None
    verdict: Tensor | None  # (3,)
    candidates: Sequence[Candidate]
    sentence_weights: Tensor  # (options, sentences), with one row for an open question
    frames: Represented | None

    @property
    def odds(self) -> Tensor:
        """The log odds that some option is right. A checkpoint with no truth head has only their relative scores."""
        return (self.scores - self.scores.mean() if self.truths is None else self.truths).logsumexp(dim=0)

    @property
    def span_probability(self) -> float:
        return self.candidates[0].probability if self.candidates else 0.0


def find(example: Example, output: Output) -> PassageScores:
    """`output` is of a batch that holds only `example`."""
    story, count = example.analyses[STORY], example.option_count
    spans = None if output.spans is None else output.spans.cpu()
    return PassageScores(
        analyses=example.analyses,
        scores=output.scores[0, :count].double().cpu(),
        truths=None if output.truths is None else output.truths[0, :count].double().cpu(),
        verdict=None if output.verdicts is None else output.verdicts[0].double().cpu(),
        candidates=[] if count or spans is None else decode_spans(example.windows[0], spans[0], story.words),
        sentence_weights=weigh_sentences(example, output.states.cpu(), spans),
        frames=output.frames,
    )
