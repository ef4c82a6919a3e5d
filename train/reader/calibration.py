"""Fit confidence and the abstention threshold on questions that their network did not train on."""

from collections.abc import Callable, Sequence
from copy import deepcopy

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy
from torch.nn.utils.rnn import pad_sequence

from fsr.model.calibration import FITTED_UNANSWERABLE, Calibration
from fsr.model.span_head import IMPOSSIBLE
from fsr.model.verdict_head import ABSENT, IMPLIED, STATED
from fsr.nn.padding import NONE
from fsr.worksheets.marking import RIGHT_ENOUGH
from train.reader.convex import minimise
from train.reader.predictions import ScoredExample

# The share of questions with options that their story cannot answer, to which the held-out ones are reweighted.
UNANSWERABLE_CHOICES = 0.1
USUALLY_UNANSWERABLE = 0.15  # of open questions, unless the user says otherwise: a teacher's are mostly fair
# With fewer questions of a class, a fit would follow their noise.
ENOUGH = 20


def calibrate(predictions: Sequence[ScoredExample], start: Calibration | None = None) -> Calibration:
    """Whatever has too few questions to be fitted stays as it is in `start`."""
    calibration = deepcopy(start or Calibration()).cpu().double()
    choices = [each for each in predictions if each.example.option_count]
    _fit_choices(calibration, choices)
    _fit_open(calibration, [each for each in predictions if each.example.verdict != NONE and each.scores.candidates])
    return calibration


def fit_near(loss: Callable[[], Tensor], *tensors: Tensor) -> None:
    """A faint pull towards the start keeps the fit finite when every held-out answer is right."""
    starts = [each.clone() for each in tensors]
    minimise(lambda: loss() + 1e-4 * sum((a - b).square().sum() for a, b in zip(tensors, starts, strict=True)), tensors)


def _fit_choices(calibration: Calibration, predictions: Sequence[ScoredExample]) -> None:
    keys = torch.tensor([each.example.key for each in predictions])
    if (has_key := keys != NONE).sum() < ENOUGH:
        return
    odds = torch.stack([each.scores.odds for each in predictions])
    offers_none = torch.tensor([None in each.example.options.meanings for each in predictions])
    if (~has_key & offers_none).sum() >= ENOUGH:
        is_none = (~has_key[offers_none]).double()
        fit_near(lambda: binary_cross_entropy(calibration.weigh_none(odds[offers_none]), is_none), calibration.none)
    if (~has_key & ~offers_none).sum() >= ENOUGH:
        calibration.bearing.copy_(torch.tensor([1.0, 0.0]))
        has_bearing, weights = has_key[~offers_none].double(), reweigh(~has_key[~offers_none], UNANSWERABLE_CHOICES)
        fit_near(
            lambda: binary_cross_entropy(calibration.weigh_bearing(odds[~offers_none]), has_bearing, weights),
            calibration.bearing,
        )
    scores = pad_sequence([each.scores.options for each in predictions], True, IMPOSSIBLE)[has_key]
    is_joined = pad_sequence([torch.tensor(each.example.options.is_joined) for each in predictions], True)[has_key]
    lacking = pad_sequence([torch.tensor([own == () for own in each.scores.supports]) for each in predictions], True)

    def loss() -> Tensor:
        probabilities = calibration.weigh_options(scores, is_joined, lacking[has_key])
        return -probabilities.gather(1, keys[has_key, None]).clamp(min=1e-9).log().mean()

    fit_near(loss, calibration.sharpness, calibration.joined, calibration.unsupported)


def _fit_open(calibration: Calibration, predictions: Sequence[ScoredExample]) -> None:
    classes = torch.tensor([each.example.verdict for each in predictions])
    is_absent = classes == ABSENT
    if (~is_absent).sum() < ENOUGH:
        return
    heads = torch.stack([each.scores.verdict for each in predictions if each.scores.verdict is not None])
    spans = torch.tensor([each.scores.span_probability for each in predictions], dtype=torch.double)
    f1 = torch.tensor([each.f1_of(each.scores.candidates[0].span) for each in predictions], dtype=torch.double)
    is_right = (f1 >= RIGHT_ENOUGH).double()
    fit_near(
        lambda: binary_cross_entropy(calibration.weigh_span(spans[~is_absent]), is_right[~is_absent]), calibration.span
    )
    if is_absent.sum() < ENOUGH:
        return
    calibration.unanswerable.fill_(FITTED_UNANSWERABLE)
    weights = reweigh(is_absent, FITTED_UNANSWERABLE)
    fit_near(
        lambda: -(weights * calibration.weigh_verdict(heads, spans).gather(1, classes[:, None])[:, 0].log()).mean(),
        calibration.verdict,
    )
    verdicts, thresholds = calibration.weigh_verdict(heads, spans), torch.linspace(0.3, 0.7, 9, dtype=torch.double)
    earned = torch.where(verdicts[:, IMPLIED] > verdicts[:, STATED], classes == IMPLIED, f1)
    totals = torch.where(verdicts[:, ABSENT] > thresholds[:, None], is_absent, earned) @ weights
    calibration.abstention.fill_(thresholds[totals.argmax()])
    calibration.unanswerable.fill_(USUALLY_UNANSWERABLE)


def reweigh(is_rare: Tensor, share: float) -> Tensor:
    """Weights with a mean of 1, of which `share` lies on the rare class."""
    found = is_rare.double().mean()
    return torch.where(is_rare, share / found, (1 - share) / (1 - found))
