"""The sentences behind an answer, found in the states that gave it."""

from collections import Counter
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor
from torch.nn.functional import normalize

from fsr.model.alignment import overlap
from fsr.nn.pieces import FIRST_OPTION, QUESTION, Window
from fsr.types import Analysis, Evidence, Span

MAX_SENTENCES = 3
TEMPERATURE = 0.05
# A runner-up is listed only if it scores at least this share of the best sentence's score.
RUNNER_UP_SHARE = 0.3


def weigh_sentences(
    windows: Sequence[Window], story: Analysis, states: Tensor, spans: Tensor | None
) -> tuple[Tensor, Tensor]:
    """The weights, (options, sentences), with one row for an open question, and the likeness, (1 + options, sentences).

    A sentence weighs more the more the span head points into it, and the more its pieces are like those of the question
    and the option. states: (windows, pieces, width); spans: (windows, 2, pieces).
    """
    rows, likeness = [], []
    for row, window in enumerate(windows):
        in_sentence = overlap(window, [story.sentences])
        parts = [QUESTION, *(part for part in window.parts.unique().tolist() if part >= FIRST_OPTION)]
        question, *options = _likeness(window, states[row], in_sentence, parts)
        likeness += options if row else [question, *options]
        weights = (question + torch.stack(options) if options else question[None]) / TEMPERATURE
        if spans is not None:
            pointed = spans[row, :, : len(window)].exp().mean(dim=0) @ in_sentence.float()
            weights = weights + pointed.clamp(min=1e-9).log()
        rows.append(weights.softmax(dim=-1))
    return torch.cat(rows), torch.stack(likeness)


def choose_evidence(
    weighed: Iterable[tuple[Sequence[Span], Tensor]], support: Sequence[Span] = ()
) -> tuple[Evidence, ...]:
    """The heaviest sentences of some passages. Those that hold the support lead, and share the best score."""
    totals: Counter[Span] = Counter()
    for sentences, weights in weighed:
        totals.update(dict(zip(sentences, weights.tolist(), strict=True)))
    best = max(totals.values())
    holding = [each for each in totals if any(each.start < span.end and span.start < each.end for span in support)]
    others = [(each, score) for each, score in totals.most_common(MAX_SENTENCES) if each not in holding]
    ranked = [(each, best) for each in holding] + [pair for pair in others if pair[1] >= RUNNER_UP_SHARE * best]
    return tuple(Evidence(each.start, each.end, score) for each, score in ranked[:MAX_SENTENCES])


def share_evidence(sentences: Iterable[Span]) -> tuple[Evidence, ...]:
    """Each sentence once, in the order given and with equal weights."""
    distinct = dict.fromkeys(sentences)
    return tuple(Evidence(each.start, each.end, 1 / len(distinct)) for each in distinct)


def _likeness(window: Window, states: Tensor, in_sentence: Tensor, parts: Sequence[int]) -> list[Tensor]:
    """For each part, (sentences,): the mean over its pieces of the best cosine with a piece of the sentence."""
    directions = normalize(states[: len(window)].float(), dim=-1)
    pieces, sentence_of_piece = in_sentence.nonzero().T
    is_asked = (window.parts >= QUESTION) & (window.ends > window.starts)
    cosines = (directions @ directions[is_asked].T)[pieces]
    best = cosines.new_zeros(in_sentence.shape[1], cosines.shape[1])
    best.scatter_reduce_(0, sentence_of_piece[:, None].expand_as(cosines), cosines, "amax")
    return [best[:, window.parts[is_asked] == part].mean(dim=1).nan_to_num() for part in parts]
