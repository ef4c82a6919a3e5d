"""Each head's loss, as a mean over the questions that have a target for it."""

from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad

from fsr.model.alignment import Words
from fsr.model.batch import Batch
from fsr.model.networks import BatchScores
from fsr.model.span_head import SpanScores
from fsr.nn.padding import NONE
from train.reader.examples import Keys

# A candidate span's credit is its F1 with the answer to this power, so a near miss earns a little.
STRICTNESS = 4


def class_loss(scores: Tensor, classes: Tensor) -> Tensor:
    known = classes != NONE
    return cross_entropy(scores[known], classes[known], reduction="sum") / known.sum().clamp(min=1)


def truth_loss(odds: Tensor, truths: Tensor, is_option: Tensor) -> Tensor:
    summed = binary_cross_entropy_with_logits(odds[is_option], truths[is_option], reduction="sum")
    return summed / is_option.sum().clamp(min=1)


def boundary_loss(log_probabilities: Tensor, spans: Tensor) -> Tensor:
    """The mean of the start's and the end's cross-entropy."""
    return class_loss(log_probabilities.flatten(0, 1), spans.flatten())


def candidate_loss(scores: SpanScores, words: Words, spans: Tensor) -> Tensor:
    """Minus the log of each expert's expected credit, where some candidate overlaps the answer."""
    counts = words.counts == 1
    in_answer = (
        counts & (words.last_piece >= spans[:, :1]) & (words.first_piece <= spans[:, 1:]) & (spans[:, :1] != NONE)
    )

    def count(is_counted: Tensor) -> Tensor:
        before = pad(is_counted.cumsum(dim=1), (1, 0))
        return before.gather(1, (scores.last + 1).clamp(max=counts.shape[1])) - before.gather(1, scores.first)

    f1 = 2 * count(in_answer) / (count(counts) + in_answer.sum(dim=1, keepdim=True)).clamp(min=1)
    is_found = f1.amax(dim=1) > 0
    credit = (f1 / f1.amax(dim=1, keepdim=True))[is_found] ** STRICTNESS
    return -(scores.experts[is_found] + credit.log()[:, None]).logsumexp(dim=-1).sum() / is_found.sum().clamp(min=1)


def total_loss(scores: BatchScores, batch: Batch, keys: Keys) -> Tensor:
    """Every head takes part even with no key, as distributed training needs."""
    loss = class_loss(scores.options, keys.options)
    if scores.truths is not None:
        loss = loss + truth_loss(scores.truths, keys.truths, batch.is_option)
    if scores.spans is not None and scores.verdicts is not None:
        loss = loss + class_loss(scores.verdicts, keys.verdicts)
        loss = (
            loss
            + boundary_loss(scores.spans.pieces, keys.spans)
            + candidate_loss(scores.spans, batch.words, keys.spans)
        )
    return loss
