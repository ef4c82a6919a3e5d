"""Where an open question's answer starts and ends (SSAG-Net Eq. 4-5)."""

from torch import Tensor, nn

from fsr.nn.pieces import STORY

IMPOSSIBLE = -1e4


class SpanHead(nn.Module):
    """The paper's linear score of each piece, plus a small convolution that looks at its neighbours."""

    def __init__(self, *, encoder_width: int, width: int, dropout: float) -> None:
        super().__init__()
        self.linear = nn.Linear(encoder_width, 2, bias=False)
        self.narrow = nn.Sequential(nn.Linear(encoder_width, width), nn.GELU(), nn.Dropout(dropout))
        self.mix = nn.Sequential(nn.Conv1d(width, width, 3, padding=1), nn.GELU(), nn.Dropout(dropout))
        self.score = nn.Conv1d(width, 2, 3, padding=1, bias=False)
        nn.init.zeros_(self.linear.weight)

    def forward(self, states: Tensor, parts: Tensor) -> Tensor:
        """(windows, 2, pieces): the log probability of each story piece as the start, and as the end."""
        in_story = (parts == STORY)[:, None, :]
        hidden = self.mix(self.narrow(states).mT * in_story) * in_story
        scores: Tensor = self.linear(states).mT + self.score(hidden)
        return scores.float().masked_fill(~in_story, IMPOSSIBLE).log_softmax(dim=-1)
