"""Scores for a question's options: against each other, and each on its own."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from fsr.model.batch import Layout
from fsr.model.states import States
from fsr.model.word_matching import WordMatcher
from fsr.nn.pieces import FIRST_OPTION, QUESTION, STORY, TEMPLATE


class Pooled(NamedTuple):
    options: Tensor  # (questions, options, width): each one's mean state, zero where a question has no such option
    context: Tensor  # (questions, 2 * width): the mean states of the question and of the template's pieces


def pool(states: States, layout: Layout) -> Pooled:
    questions, options = layout.is_option.shape
    wanted = torch.tensor(
        [QUESTION, TEMPLATE, *range(FIRST_OPTION, FIRST_OPTION + options)], device=layout.is_option.device
    )
    in_part = layout.pieces.parts[:, None, :] == wanted[:, None]
    summed = states.pool(in_part.to(states.encoded.dtype))
    by_window = torch.cat([summed.float(), in_part.sum(dim=-1, keepdim=True).float()], dim=-1)
    sums = by_window.new_zeros(questions, *by_window.shape[1:]).index_add(0, layout.question_of_window, by_window)
    means = sums[..., :-1] / sums[..., -1:].clamp(min=1)
    return Pooled(means[:, 2:], means[:, :2].flatten(1))


class ChoiceHead(nn.Module):
    """A linear score of the option's mean state, plus a soft maximum of its match with the story and question.

    The mean carries the option's own tree and frames to the answer, and the match carries the story's.
    """

    def __init__(self, *, encoder_width: int, width: int, word_matching: bool = False) -> None:
        super().__init__()
        self.score = nn.Linear(encoder_width, 1, bias=False)
        self.query = nn.Linear(encoder_width, width, bias=False)
        self.key = nn.Linear(encoder_width, width, bias=False)
        nn.init.normal_(self.query.weight, std=1e-3)  # so that training starts from the linear score
        self.words = WordMatcher(encoder_width=encoder_width, width=width) if word_matching else None

    def forward(self, states: States, pooled: Pooled, layout: Layout) -> Tensor:
        """(questions, options), minus infinity where a question has no such option."""
        parts, options = layout.pieces.parts, pooled.options[layout.question_of_window]
        # query . key(state) = (query K) . state, which spares projecting every piece.
        matches = states.project(self.query(options) @ self.key.weight).mT / self.key.out_features**0.5
        is_context = (parts == STORY) | (parts == QUESTION)
        match = matches.float().masked_fill(~is_context[:, None], -torch.inf).logsumexp(dim=-1)
        if self.words is not None:
            match = match + self.words(states, parts, options.shape[1])
        own_parts = FIRST_OPTION + torch.arange(options.shape[1], device=parts.device)
        in_window = (parts[:, None, :] == own_parts[:, None]).any(dim=-1)
        scores: Tensor = self.score(pooled.options)[..., 0].float()
        scores = scores.index_add(0, layout.question_of_window, match * in_window)
        return scores.masked_fill(~layout.is_option, -torch.inf)


def truth_features(pooled: Pooled, is_option: Tensor) -> Tensor:
    """(questions, options, 4 * width): how an option differs from the others, their mean, and the context.

    A linear score of these is the log odds that the option is right, when perhaps none of them is.
    """
    mean = pooled.options.sum(dim=1, keepdim=True) / is_option.sum(dim=1).clamp(min=1)[:, None, None]
    shared = torch.cat([mean, pooled.context[:, None]], dim=-1).expand(-1, is_option.shape[1], -1)
    return torch.cat([pooled.options - mean, shared], dim=-1)
