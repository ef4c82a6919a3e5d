"""Word-level matching of the question and an option against the story, in sliding windows."""

import torch
from torch import Tensor, nn
from torch.nn.functional import max_pool1d, normalize, softplus

from fsr.model.states import States
from fsr.nn.pieces import FIRST_OPTION, PADDING, QUESTION, STORY

REACHES = (12, 32)  # pieces in a sliding window: about a sentence, and about three


class WordMatcher(nn.Module):
    """Scores how much of the question and of an option is found close together in the story.

    It is a trainable form of MCTest's sliding-window baseline (Richardson et al. 2013). Two pieces match by the cosine
    of their states, and a piece weighs more the rarer it is in the story. The question sets the weights of the
    resulting features, so that one with "not" can turn them round.
    """

    def __init__(self, *, encoder_width: int, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(encoder_width, width, bias=False)
        self.importance = nn.Linear(width, 1)
        self.slope, self.threshold = nn.Parameter(torch.tensor(8.0)), nn.Parameter(torch.tensor(0.6))
        self.mix = nn.Linear(width, 2 * (len(REACHES) + 1))
        nn.init.orthogonal_(self.project.weight)  # which keeps cosines about as they are
        nn.init.normal_(self.mix.weight, std=1e-3)
        nn.init.constant_(self.mix.bias, 3.0)

    def forward(self, states: States, parts: Tensor, options: int) -> Tensor:
        """(windows, options). parts: (windows, pieces)."""
        projected, is_asked = states.project(self.project.weight).float(), parts >= QUESTION
        places = is_asked.long().argsort(dim=1, descending=True, stable=True)[:, : int(is_asked.sum(dim=1).max())]
        asked = projected.gather(1, places[..., None].expand(-1, -1, projected.shape[-1]))
        asked_parts = parts.masked_fill(~is_asked, PADDING).gather(1, places)
        cosines = (normalize(asked, dim=-1) @ normalize(projected, dim=-1).mT).float()
        matches = (self.slope * (cosines - self.threshold)).sigmoid() * (parts == STORY)[:, None]

        rarity = matches.square().sum(dim=-1).clamp(min=1).reciprocal().log1p()
        weights = softplus(self.importance(asked)[..., 0].float()) * rarity
        wanted = torch.tensor([QUESTION, *range(FIRST_OPTION, FIRST_OPTION + options)], device=parts.device)
        in_part = asked_parts[:, None] == wanted[:, None]
        shares = normalize(in_part * weights[:, None], p=1, dim=-1)  # (windows, 1 + options, asked)

        features = []
        for nearby in (*(_slide(matches, reach) for reach in REACHES), matches.amax(dim=-1, keepdim=True)):
            found = (shares @ nearby).float()
            question, option = found[:, :1], found[:, 1:]
            features += [(question + option).amax(dim=-1), (question * option).amax(dim=-1)]
        mix = self.mix((asked * in_part[:, 0, :, None]).sum(dim=1)).float()
        return (torch.stack(features, dim=-1) * mix[:, None]).sum(dim=-1)


def _slide(matches: Tensor, reach: int) -> Tensor:
    """The best match in each window of `reach` pieces. The padding makes it the same in a batch of any length."""
    return max_pool1d(nn.functional.pad(matches, (reach, reach)), reach, stride=reach // 4)
