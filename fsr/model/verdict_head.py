"""Whether a window states an open question's answer, implies it, or has none."""

import torch
from torch import Tensor, nn

from fsr.model.batch import Layout
from fsr.model.states import States
from fsr.nn.pieces import PADDING

STATED, IMPLIED, ABSENT = range(3)
PROBES = 32


class VerdictHead(nn.Module):
    """A linear score of the pooled context, and of what a few fixed queries find when they attend to the window.

    On T5 the trainer distils those probe queries from the decoder, so that the decoder need not run.
    """

    def __init__(self, *, encoder_width: int) -> None:
        super().__init__()
        self.queries = nn.Parameter(1e-3 * torch.randn(PROBES, encoder_width))
        self.values = nn.Parameter(torch.randn(PROBES, encoder_width) / encoder_width**0.5)
        self.score = nn.Linear(PROBES + 2 * encoder_width, 3)

    def forward(self, states: States, context: Tensor, layout: Layout) -> Tensor:
        """(questions, 3). An open question has one window."""
        found = probe(states, layout.pieces.parts, self.queries, self.values)
        by_question = found.new_zeros(len(context), PROBES).index_add(0, layout.question_of_window, found)
        return self.score(torch.cat([by_question, context], dim=-1))


def probe(states: States, parts: Tensor, queries: Tensor, values: Tensor) -> Tensor:
    """(windows, probes): one number for each, the mean of its value under its attention."""
    likeness, worth = states.project(torch.cat([queries, values])).float().chunk(2, dim=-1)
    return (likeness.masked_fill((parts == PADDING)[..., None], -torch.inf).softmax(dim=1) * worth).sum(dim=1)
