"""How far the decoder's scores are trusted beside the heads'. The trainer fits this on held-out questions."""

import re
import zlib
from collections.abc import Sequence
from itertools import accumulate, pairwise

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

# What a question's wording calls for: words of the story, an inference, or the gist of the whole.
QUOTED, INFERRED, WHOLE = range(3)
WORDING_SLOTS = 16_384
# The features of an open question after a second look. The first three are the heads' verdict, and the fourth is the
# log odds of the best span. A written answer has WRITING_FEATURES more.
OPEN_FEATURES, WRITING_FEATURES = 8, 5
_QUOTATION = re.compile(r"[\"\u201c][^\"\u201d]{1,200}[\"\u201d]")


class DecoderCalibration(nn.Module):
    """Linear and logistic fits, each with its offset last. Every method works on one question, or on a batch."""

    options: Tensor
    spans: Tensor
    verdict: Tensor
    span: Tensor
    written: Tensor
    preference: Tensor
    wording: Tensor

    def __init__(self) -> None:
        super().__init__()
        starts = {
            "options": torch.tensor([0.5, 0.5]),  # the weights of the head's log probabilities, and of the decoder's
            "spans": torch.tensor([1.0, 0.0, 0.0]),  # of the head's and the decoder's log probability, and the length
            "verdict": torch.eye(OPEN_FEATURES + 1, 3),
            "span": torch.eye(OPEN_FEATURES + 1)[3],
            "written": torch.zeros(OPEN_FEATURES + WRITING_FEATURES + 1),
            "preference": torch.zeros(OPEN_FEATURES + WRITING_FEATURES + 1),
            "wording": torch.zeros(WORDING_SLOTS, 3),
        }
        for name, values in starts.items():
            self.register_buffer(name, values.clone())

    def weigh_options(self, head: Tensor, decoder: Tensor) -> Tensor:
        """Log probabilities, from the head's and the decoder's."""
        return (self.options[0] * head + self.options[1] * decoder).log_softmax(dim=-1)

    def weigh_spans(self, scores: Tensor) -> Tensor:
        """The spans' log probabilities among themselves. scores: (..., spans, 3)."""
        return (scores @ self.spans).log_softmax(dim=-1)

    def verdict_logits(self, features: Tensor) -> Tensor:
        return _affine(features, self.verdict)

    def weigh_span(self, features: Tensor) -> Tensor:
        """The probability that the best span is right, if the story has an answer."""
        return _affine(features, self.span).sigmoid()

    def weigh_written(self, features: Tensor) -> Tensor:
        """The same for a written answer."""
        return _affine(features, self.written).sigmoid()

    def weigh_preference(self, features: Tensor) -> Tensor:
        """The probability that a written answer is at least as good as the best span."""
        return _affine(features, self.preference).sigmoid()

    def weigh_wording(self, bags: tuple[Tensor, Tensor]) -> Tensor:
        """(questions, 3): the log probabilities of QUOTED, INFERRED and WHOLE, for the bags of `wording_bags`."""
        slots, offsets = bags
        return embedding_bag(slots, self.wording, offsets, mode="sum").log_softmax(dim=-1)


def wording_bags(questions: Sequence[str]) -> tuple[Tensor, Tensor]:
    """The hashed words and word pairs of all the questions, and where each question's start."""
    bags = []
    for question in questions:
        words = ["^", *re.findall(r"\w+|\"", _QUOTATION.sub(' " ', question).lower()), "$"]
        terms = {*words, *map(" ".join, pairwise(words))}
        bags.append(sorted(zlib.crc32(term.encode()) % WORDING_SLOTS for term in terms))
    return torch.tensor([slot for bag in bags for slot in bag]), torch.tensor([0, *accumulate(map(len, bags))][:-1])


def _affine(features: Tensor, fit: Tensor) -> Tensor:
    return features @ fit[:-1] + fit[-1]
