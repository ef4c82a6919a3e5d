"""Fit how far the decoder is trusted, on questions that neither the heads nor the writer trained on."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy, cross_entropy, nll_loss
from torch.nn.utils.rnn import pad_sequence

from fsr.model.decoder_calibration import DecoderCalibration, wording_bags
from fsr.model.span_head import IMPOSSIBLE
from fsr.worksheets.marking import RIGHT_ENOUGH
from train.reader.calibration import ENOUGH, fit_near
from train.reader.convex import minimise

WORDING_PENALTY = 8.0  # L2, against the summed loss


def fit_options(fit: DecoderCalibration, heads: Sequence[Tensor], looks: Sequence[Tensor], keys: Sequence[int]) -> None:
    """`heads` and `looks` are each question's log probabilities."""
    if len(keys) >= ENOUGH:
        head, look = (pad_sequence(list(each), True, IMPOSSIBLE) for each in (heads, looks))
        fit_near(lambda: nll_loss(fit.weigh_options(head, look), torch.tensor(keys)), fit.options)


def fit_spans(fit: DecoderCalibration, scores: Sequence[Tensor], f1s: Sequence[Tensor]) -> None:
    """Raise the probability of each question's best spans, where any of them is right."""
    kept = [(own, f1) for own, f1 in zip(scores, f1s, strict=True) if f1.max() >= RIGHT_ENOUGH]
    if len(kept) >= ENOUGH:
        table, f1 = pad_sequence([own for own, _ in kept], True), pad_sequence([own for _, own in kept], True, -1)
        table[..., 0] += IMPOSSIBLE * (f1 < 0)
        is_worse = f1 < f1.amax(dim=1, keepdim=True)
        fit_near(lambda: -fit.weigh_spans(table).masked_fill(is_worse, IMPOSSIBLE).logsumexp(dim=1).mean(), fit.spans)


def fit_verdict(fit: DecoderCalibration, features: Tensor, classes: Tensor, weights: Tensor) -> None:
    if classes.bincount(minlength=3).min() >= ENOUGH:
        fit_near(
            lambda: (weights * cross_entropy(fit.verdict_logits(features), classes, reduction="none")).mean(),
            fit.verdict,
        )


def fit_logistic(
    weigh: Callable[[Tensor], Tensor], tensor: Tensor, features: Sequence[Tensor], outcomes: Sequence[bool]
) -> None:
    """Fit the `tensor` with which `weigh` gives the probability of an outcome."""
    if len(outcomes) >= ENOUGH:
        table, keys = torch.stack(list(features)), torch.tensor(outcomes, dtype=torch.double)
        fit_near(lambda: binary_cross_entropy(weigh(table), keys), tensor)


def fit_wording(fit: DecoderCalibration, questions: Sequence[str], classes: Sequence[int]) -> None:
    bags, keys = wording_bags(questions), torch.tensor(classes)

    def loss() -> Tensor:
        total = nll_loss(fit.weigh_wording(bags), keys, reduction="sum")
        return (total + WORDING_PENALTY * fit.wording.square().sum()) / len(keys)

    minimise(loss, [fit.wording])
