"""The sentences behind an answer, found in the states that gave it."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import normalize

from fsr.model.batch import overlap
from fsr.model.packing import FIRST_OPTION, QUESTION, Window
from fsr.types import Evidence, Span

MAX_SENTENCES = 3
TEMPERATURE = 0.05
# A runner-up is listed only if it scores at least this share of the best sentence's score.
RUNNER_UP_SHARE = 0.3


def find_evidence(window: Window, states: Tensor, sentences: Sequence[Span], option: int) -> tuple[Evidence, ...]:
    """The sentences whose pieces are most like those of the question and the chosen option, best first.

    states: (pieces, width). The scores of all the story's sentences sum to 1.
    """
    directions = normalize(states[: len(window)].float().cpu(), dim=-1)
    pieces, sentence_of_piece = overlap(window, [sentences]).nonzero().T
    likeness = torch.zeros(len(sentences))
    for part in (QUESTION, FIRST_OPTION + option):
        cosines = directions[pieces] @ directions[(window.parts == part) & (window.ends > window.starts)].T
        best = cosines.new_zeros(len(sentences), cosines.shape[1])
        best.scatter_reduce_(0, sentence_of_piece[:, None].expand_as(cosines), cosines, "amax")
        likeness += best.mean(dim=1).nan_to_num()
    scores, ranked = (likeness / TEMPERATURE).softmax(dim=0).topk(min(MAX_SENTENCES, len(sentences)))
    return tuple(
        Evidence(sentences[index].start, sentences[index].end, score)
        for score, index in zip(scores.tolist(), ranked.tolist(), strict=True)
        if score >= RUNNER_UP_SHARE * scores[0]
    )
