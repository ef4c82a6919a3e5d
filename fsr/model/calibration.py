"""From the heads' scores to probabilities that mean what they say. The trainer fits them on held-out questions."""

import torch
from torch import Tensor, nn

from fsr.model.verdict_head import ABSENT

# The verdict's probabilities are fitted as if this share of open questions had no answer.
FITTED_UNANSWERABLE = 0.4


class Calibration(nn.Module):
    """It starts as the identity. Every method works on one question, or on any batch of them."""

    sharpness: Tensor
    unsupported: Tensor
    bearing: Tensor
    none: Tensor
    joined: Tensor
    verdict: Tensor
    span: Tensor
    abstention: Tensor
    unanswerable: Tensor

    def __init__(self) -> None:
        super().__init__()
        starts = {
            "sharpness": [1.0],  # one over the temperature
            "unsupported": [0.0],  # the log of a factor on the sharpness, where the story doesn't state the best option
            "joined": [0.0],  # added to the score of an option that joins others
            "bearing": [0.0, 30.0],  # a slope and an offset, like `none` and `span`
            "none": [-1.0, 0.0],
            "verdict": [[1.0] * 3, [0.0] * 3, [0.0] * 3],  # slopes for the head and the span's odds, and offsets
            "span": [1.0, 0.0],
            "abstention": [0.5],  # the probability of ABSENT past which no answer is given
            "unanswerable": [FITTED_UNANSWERABLE],  # the share that is expected, unless the user gives another
        }
        for name, values in starts.items():
            self.register_buffer(name, torch.tensor(values))

    def weigh_options(self, scores: Tensor, is_joined: Tensor, lacks_support: Tensor) -> Tensor:
        """Each option's probability, if one of them is right. Missing support evens them out, and keeps their order."""
        logits = self.sharpness * scores + self.joined * is_joined
        best_lacks_support = lacks_support.gather(-1, logits.argmax(dim=-1, keepdim=True))
        return (logits * (self.unsupported * best_lacks_support).exp()).softmax(dim=-1)

    def weigh_bearing(self, odds: Tensor) -> Tensor:
        """The probability that the story bears on the question at all, from the log odds that some option is right."""
        return _logistic(self.bearing, odds)

    def weigh_none(self, odds: Tensor) -> Tensor:
        """The probability of "none of these", from the same odds."""
        return _logistic(self.none, odds)

    def verdict_logits(self, verdict: Tensor, span_probability: Tensor) -> Tensor:
        """Those of STATED, IMPLIED and ABSENT, where FITTED_UNANSWERABLE of the questions are of the last kind."""
        head_slopes, span_slopes, offsets = self.verdict
        return head_slopes * verdict + span_slopes * span_probability.logit(eps=1e-4)[..., None] + offsets

    def expect_verdict(self, logits: Tensor) -> Tensor:
        """Their probabilities, by Bayes' rule for the share of unanswerable questions that is expected."""
        prior = self.unanswerable.logit(eps=1e-9) - torch.tensor(FITTED_UNANSWERABLE).logit()
        return (logits + prior * (torch.arange(3) == ABSENT)).softmax(dim=-1)

    def weigh_verdict(self, verdict: Tensor, span_probability: Tensor) -> Tensor:
        return self.expect_verdict(self.verdict_logits(verdict, span_probability))

    def weigh_span(self, span_probability: Tensor) -> Tensor:
        """The probability that the best span is right, if the story has an answer."""
        return _logistic(self.span, span_probability.logit(eps=1e-4))

    def abstains(self, verdict_probabilities: Tensor) -> Tensor:
        return verdict_probabilities[..., ABSENT] > self.abstention[0]


def _logistic(fit: Tensor, value: Tensor) -> Tensor:
    slope, offset = fit
    return (slope * value + offset).sigmoid()
