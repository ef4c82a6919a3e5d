"""Each head's loss, as a mean over the questions that have a target for it."""

from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from fsr.model.networks import Output
from fsr.nn.padding import NONE
from train.reader.examples import Targets


def class_loss(scores: Tensor, classes: Tensor) -> Tensor:
    known = classes != NONE
    return cross_entropy(scores[known], classes[known], reduction="sum") / known.sum().clamp(min=1)


def truth_loss(odds: Tensor, truths: Tensor, is_option: Tensor) -> Tensor:
    summed = binary_cross_entropy_with_logits(odds[is_option], truths[is_option], reduction="sum")
    return summed / is_option.sum().clamp(min=1)


def span_loss(log_probabilities: Tensor, spans: Tensor) -> Tensor:
    """SSAG-Net Eq. 5: the mean of the start's and the end's cross-entropy."""
    return class_loss(log_probabilities.flatten(0, 1), spans.flatten())


def total_loss(output: Output, targets: Targets, is_option: Tensor) -> Tensor:
    """Every head takes part even with no target, as distributed training needs."""
    loss = class_loss(output.scores, targets.keys)
    if output.truths is not None:
        loss = loss + truth_loss(output.truths, targets.truths, is_option)
    if output.spans is not None and output.verdicts is not None:
        loss = loss + span_loss(output.spans, targets.spans) + class_loss(output.verdicts, targets.verdicts)
    return loss
