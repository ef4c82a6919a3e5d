"""From the heads' scores to probabilities that mean what they say. The trainer fits them on held-out questions."""

import torch
from torch import Tensor, nn

from fsr.model.verdict_head import ABSENT


class Calibration(nn.Module):
    """It starts as the identity. Every method works on one question, or on any batch of them."""

    sharpness: Tensor
    support: Tensor
    none: Tensor
    joined: Tensor
    verdict: Tensor
    span: Tensor
    abstention: Tensor

    def __init__(self) -> None:
        super().__init__()
        starts = {
            "sharpness": [1.0],  # one over the temperature
            "joined": [0.0],  # added to the score of an option that joins others
            "support": [0.0, 30.0],  # a slope and an offset, like `none` and `span`
            "none": [-1.0, 0.0],
            "verdict": [[1.0] * 3, [0.0] * 3, [0.0] * 3],  # slopes for the head and the span's odds, and offsets
            "span": [1.0, 0.0],
            "abstention": [0.5],  # the probability of ABSENT past which no answer is given
        }
        for name, values in starts.items():
            self.register_buffer(name, torch.tensor(values))

    def weigh_options(self, scores: Tensor, is_joined: Tensor) -> Tensor:
        """Each option's probability, if one of them is right."""
        return (self.sharpness * scores + self.joined * is_joined).softmax(dim=-1)

    def weigh_support(self, odds: Tensor) -> Tensor:
        """The probability that the story bears on the question at all, from the log odds that some option is right."""
        return (self.support[0] * odds + self.support[1]).sigmoid()

    def weigh_none(self, odds: Tensor) -> Tensor:
        """The probability of "none of these", from the same odds."""
        return (self.none[0] * odds + self.none[1]).sigmoid()

    def weigh_verdict(self, verdict: Tensor, span_probability: Tensor) -> Tensor:
        """The probabilities of STATED, IMPLIED and ABSENT."""
        odds = span_probability.logit(eps=1e-4)[..., None]
        return (self.verdict[0] * verdict + self.verdict[1] * odds + self.verdict[2]).softmax(dim=-1)

    def weigh_span(self, span_probability: Tensor) -> Tensor:
        """The probability that the best span is right, if the story has an answer."""
        return (self.span[0] * span_probability.logit(eps=1e-4) + self.span[1]).sigmoid()

    def abstains(self, verdict_probabilities: Tensor) -> Tensor:
        return verdict_probabilities[..., ABSENT] > self.abstention[0]
