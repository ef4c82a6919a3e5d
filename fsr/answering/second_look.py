"""The decoder's second look at an unsure answer.

Options are read again, lettered. The head's best spans, and "unanswerable", are scored on the states that it read.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from fsr.answering.passage_scores import PassageScores, SpanLook
from fsr.answering.spans import group_spans
from fsr.model.calibration import Calibration
from fsr.model.decoder_calibration import INFERRED, QUOTED, WHOLE, DecoderCalibration
from fsr.model.prompts import NO_ANSWER, PromptedDecoder
from fsr.model.verdict_head import ABSENT
from fsr.types import Span

# The heads' answer stands without a second look from this confidence on, at the share that they were fitted for.
SURE_OF_SPAN = 0.9
LEAST_LIKELY = -12.0  # a log probability under this says no more than this does


class DecodedSpans(NamedTuple):
    """The decoder's log probability of each span as the answer, with its number of pieces, and that of no answer."""

    spans: Mapping[Span, tuple[float, int]]
    no_answer: float

    def scores(self, passage: PassageScores) -> Tensor:
        """(spans, 3), as `DecoderCalibration.weigh_spans` takes them."""
        table = torch.tensor([(each.probability, *self.spans[each.span]) for each in passage.spans], dtype=torch.double)
        return torch.cat([table[:, :1].log(), table[:, 1:]], dim=1)


def look_at_options(
    decoder: PromptedDecoder, story: str, question: str, plain: Sequence[str], is_reversed: bool
) -> Tensor:
    """Their log probabilities. `plain` is sorted, so neither order depends on the one in which they were given."""
    scores = decoder.choose(story, question, plain[::-1] if is_reversed else plain)
    return scores.flip(0) if is_reversed else scores


def needs_look(passage: PassageScores, calibration: Calibration, wording: Tensor) -> bool:
    if passage.verdict is None or not passage.spans:
        return False
    probability = torch.tensor(passage.span_probability, dtype=torch.double)
    absent = calibration.verdict_logits(passage.verdict, probability).softmax(dim=-1)[ABSENT]
    right = (1 - absent) * calibration.weigh_span(probability)
    return max(float(right), float(absent) ** 2) < SURE_OF_SPAN or int(wording.argmax()) != QUOTED


def decode(decoder: PromptedDecoder, states: Tensor, story: str, spans: Sequence[Span]) -> DecodedSpans:
    texts = [" ".join(story[span.start : span.end].split()) for span in spans]
    no_answer, *scores = decoder.score_texts(states, [NO_ANSWER, *texts])
    return DecodedSpans(
        {span: (float(own.sum()), len(own)) for span, own in zip(spans, scores, strict=True)}, float(no_answer.sum())
    )


def weigh_look(
    passage: PassageScores, decoded: DecodedSpans, wording: Tensor, calibration: Calibration, fit: DecoderCalibration
) -> SpanLook:
    """The spans share out anew the probability that they had together."""
    assert passage.verdict is not None
    scores = decoded.scores(passage)
    probabilities = fit.weigh_spans(scores).exp() * scores[:, 0].exp().sum()
    candidates = group_spans([each.span for each in passage.spans], probabilities.tolist())
    first_look = calibration.verdict_logits(passage.verdict, torch.tensor(passage.span_probability).double())
    best = torch.tensor(candidates[0].probability).double().logit(eps=1e-4)
    no_answer = torch.tensor(max(decoded.no_answer, LEAST_LIKELY)).double().exp().logit(eps=1e-6)
    of_best = torch.tensor(max(decoded.spans[candidates[0].span][0], LEAST_LIKELY)).double()
    own = [best, no_answer, of_best, wording[INFERRED].exp(), wording[WHOLE].exp()]
    features = torch.cat([first_look.log_softmax(dim=-1), torch.stack(own)])
    return SpanLook(candidates, features, fit.verdict_logits(features), fit.weigh_span(features))
