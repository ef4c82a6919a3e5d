"""From the heads' scores to probabilities that mean what they say. The trainer fits them on held-out questions."""

import torch
from torch import Tensor, nn

from fsr.model.span_head import IMPOSSIBLE
from fsr.model.verdict_head import ABSENT


class Calibration(nn.Module):
    """It starts as the identity. Every method works on one question, or on any batch of them."""

    sharpness: Tensor
    support: Tensor
    truth: Tensor
    verdict: Tensor
    span: Tensor
    abstention: Tensor

    def __init__(self) -> None:
        super().__init__()
        starts = {
            "sharpness": [1.0],  # one over the temperature
            "support": [0.0, 30.0],  # a slope and an offset, like `span`
            "truth": [1.0, 0.0, 0.0],  # a slope, an offset, and an offset for "none of these"
            "verdict": [[1.0] * 3, [0.0] * 3, [0.0] * 3],  # slopes for the head and the span's odds, and offsets
            "span": [1.0, 0.0],
            "abstention": [0.5],  # the probability of ABSENT past which no answer is given
        }
        for name, values in starts.items():
            self.register_buffer(name, torch.tensor(values))

    def support_odds(self, truths: Tensor) -> Tensor:
        """The log odds that the story bears on the question at all."""
        return self.support[0] * truths.logsumexp(dim=-1) + self.support[1]

    def weigh_plain(self, scores: Tensor, support_odds: Tensor) -> Tensor:
        """Each option's probability. As far as the story has no bearing, they are all equally likely."""
        support = support_odds.sigmoid()[..., None]
        options = (scores > IMPOSSIBLE).sum(dim=-1, keepdim=True)
        return support * (self.sharpness * scores).softmax(dim=-1) + (1 - support) / options

    def truth_odds(self, truths: Tensor) -> Tensor:
        return self.truth[0] * truths + self.truth[1]

    def weigh_sets(self, truths: Tensor, members: Tensor) -> Tensor:
        """The probability that exactly each set of options is right. members: (..., sets, options), 0 or 1."""
        together = (members * self.truth_odds(truths)[..., None, :]).sum(dim=-1)
        return (together + self.truth[2] * (members.sum(dim=-1) == 0)).softmax(dim=-1)

    def weigh_verdict(self, verdict: Tensor, span_probability: Tensor) -> Tensor:
        """The probabilities of STATED, IMPLIED and ABSENT."""
        odds = span_probability.logit(eps=1e-4)[..., None]
        return (self.verdict[0] * verdict + self.verdict[1] * odds + self.verdict[2]).softmax(dim=-1)

    def weigh_span(self, span_probability: Tensor) -> Tensor:
        """The probability that the best span is right, if the story has an answer."""
        return (self.span[0] * span_probability.logit(eps=1e-4) + self.span[1]).sigmoid()

    def abstains(self, verdict_probabilities: Tensor) -> Tensor:
        return verdict_probabilities[..., ABSENT] > self.abstention[0]
