"""Scores for a question's options."""

import torch
from torch import Tensor, nn

from fsr.model.batch import Batch
from fsr.model.packing import FIRST_OPTION, QUESTION, STORY
from fsr.model.syntax_attention import NEAR_ZERO


def pool_options(states: Tensor, parts: Tensor, options: int) -> tuple[Tensor, Tensor]:
    """Each option's mean state, (windows, options, width), and whether the window holds that option."""
    in_option = parts[:, None, :] == FIRST_OPTION + torch.arange(options, device=parts.device)[:, None]
    sizes = in_option.sum(dim=-1, keepdim=True)
    return in_option.to(states.dtype) @ states / sizes.clamp(min=1), sizes[..., 0] > 0


class ChoiceHead(nn.Module):
    """A linear score of the option's mean state, plus a soft maximum of its match with the story and question.

    The mean carries the option's own tree and frames to the answer, and the match carries the story's.
    """

    def __init__(self, *, encoder_width: int, width: int) -> None:
        super().__init__()
        self.score = nn.Linear(encoder_width, 1, bias=False)
        self.query = nn.Linear(encoder_width, width, bias=False)
        self.key = nn.Linear(encoder_width, width, bias=False)
        nn.init.normal_(self.query.weight, std=NEAR_ZERO)

    def forward(self, states: Tensor, batch: Batch) -> Tensor:
        """(questions, options), minus infinity where a question has no such option."""
        parts = batch.pieces.parts
        options, in_window = pool_options(states, parts, batch.is_option.shape[1])
        # query . key(state) = (query K) . state, which spares projecting every piece.
        matches = self.query(options) @ self.key.weight @ states.mT / self.key.out_features**0.5
        is_context = (parts == STORY) | (parts == QUESTION)
        match = matches.float().masked_fill(~is_context[:, None], -torch.inf).logsumexp(dim=-1)
        by_window = (self.score(options)[..., 0] + match) * in_window
        scores: Tensor = by_window.new_zeros(batch.is_option.shape).index_add(0, batch.question_of_window, by_window)
        return scores.masked_fill(~batch.is_option, -torch.inf)
