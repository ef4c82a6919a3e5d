"""Fit confidence and the abstention threshold on questions that their network did not train on."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy, binary_cross_entropy_with_logits

from fsr.answering.choices import membership
from fsr.marking import RIGHT_ENOUGH
from fsr.model.calibration import Calibration
from fsr.model.padding import NONE
from fsr.model.span_head import IMPOSSIBLE
from fsr.model.verdict_head import ABSENT, IMPLIED, STATED
from fsr.scoring import match_answer
from train.convex import minimise
from train.predictions import Prediction

# The shares of questions that their story cannot answer, to which the held-out ones are reweighted.
UNANSWERABLE_CHOICES, UNANSWERABLE_OPEN = 0.1, 0.4
# With fewer questions of a class, a fit would follow their noise.
ENOUGH = 20


def calibrate(predictions: Sequence[Prediction]) -> Calibration:
    calibration = Calibration().double()
    choices = [each for each in predictions if each.example.option_count]
    _fit_plain(calibration, [each for each in choices if each.example.options.are_plain])
    _fit_sets(calibration, [each for each in choices if not each.example.options.are_plain])
    _fit_open(calibration, [each for each in predictions if each.example.verdict != NONE and each.findings.candidates])
    return calibration


def _fit(loss: Callable[[], Tensor], *tensors: Tensor) -> None:
    """A faint pull towards the start keeps the fit finite when every held-out answer is right."""
    starts = [each.clone() for each in tensors]
    minimise(lambda: loss() + 1e-4 * sum((a - b).square().sum() for a, b in zip(tensors, starts, strict=True)), tensors)


def _fit_plain(calibration: Calibration, predictions: Sequence[Prediction]) -> None:
    is_answerable = torch.tensor([bool(each.example.right) for each in predictions])
    if is_answerable.sum() < ENOUGH:
        return
    scores = _padded([each.findings.scores for each in predictions])
    truths = _padded([each.findings.odds for each in predictions])
    if (~is_answerable).sum() >= ENOUGH:
        calibration.support.copy_(torch.tensor([1.0, 0.0]))
        weights = _reweigh(~is_answerable, UNANSWERABLE_CHOICES)
        _fit(
            lambda: binary_cross_entropy_with_logits(calibration.support_odds(truths), is_answerable.double(), weights),
            calibration.support,
        )
    keys = torch.tensor([each.example.key for each in predictions])[is_answerable]
    scores, support = scores[is_answerable], calibration.support_odds(truths[is_answerable])
    _fit(lambda: -calibration.weigh_plain(scores, support).gather(1, keys[:, None]).log().mean(), calibration.sharpness)


def _fit_sets(calibration: Calibration, predictions: Sequence[Prediction]) -> None:
    by_shape = defaultdict(list)
    for each in predictions:
        options = each.example.options
        if each.example.right in options.meanings:
            members, key = membership(options), torch.tensor([options.distinct_meanings.index(each.example.right)])
            by_shape[members.shape].append((each.findings.odds, members, key))
    groups = [[torch.stack(column) for column in zip(*rows, strict=True)] for rows in by_shape.values()]

    def loss() -> Tensor:
        chances = [calibration.weigh_sets(truths, members).gather(1, keys) for truths, members, keys in groups]
        return -torch.cat(chances).log().mean()

    if sum(map(len, by_shape.values())) >= ENOUGH:
        _fit(loss, calibration.truth)


def _fit_open(calibration: Calibration, predictions: Sequence[Prediction]) -> None:
    classes = torch.tensor([each.example.verdict for each in predictions])
    is_absent = classes == ABSENT
    if (~is_absent).sum() < ENOUGH:
        return
    heads = torch.stack([each.findings.verdict for each in predictions if each.findings.verdict is not None])
    spans = torch.tensor([each.findings.span_probability for each in predictions], dtype=torch.double)
    f1 = torch.tensor([_f1_of_best_span(each) for each in predictions], dtype=torch.double)
    is_right = (f1 >= RIGHT_ENOUGH).double()
    _fit(
        lambda: binary_cross_entropy(calibration.weigh_span(spans[~is_absent]), is_right[~is_absent]), calibration.span
    )
    if is_absent.sum() < ENOUGH:
        return
    weights = _reweigh(is_absent, UNANSWERABLE_OPEN)
    _fit(
        lambda: -(weights * calibration.weigh_verdict(heads, spans).gather(1, classes[:, None])[:, 0].log()).mean(),
        calibration.verdict,
    )
    verdicts, thresholds = calibration.weigh_verdict(heads, spans), torch.linspace(0.3, 0.7, 9, dtype=torch.double)
    earned = torch.where(verdicts[:, IMPLIED] > verdicts[:, STATED], classes == IMPLIED, f1)
    totals = torch.where(verdicts[:, ABSENT] > thresholds[:, None], is_absent, earned) @ weights
    calibration.abstention.fill_(thresholds[totals.argmax()])


def _f1_of_best_span(prediction: Prediction) -> float:
    item, span = prediction.example.item, prediction.findings.candidates[0].span
    return match_answer(item.story[span.start : span.end], item.answers or ())[1]


def _reweigh(is_rare: Tensor, share: float) -> Tensor:
    """Weights with a mean of 1, of which `share` lies on the rare class."""
    found = is_rare.double().mean()
    return torch.where(is_rare, share / found, (1 - share) / (1 - found))


def _padded(rows: list[Tensor]) -> Tensor:
    return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=IMPOSSIBLE)
