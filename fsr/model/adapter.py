"""Low-rank adapters (LoRA), which merge into the encoder's weights and then cost nothing to run."""

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize


class LowRankChange(nn.Module):
    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        self.down = nn.Parameter(torch.randn(rank, layer.in_features) / layer.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(layer.out_features, rank))

    def forward(self, weight: Tensor) -> Tensor:
        return torch.addmm(weight, self.up, self.down)


def add_adapters(module: nn.Module, rank: int) -> None:
    for layer in [each for each in module.modules() if isinstance(each, nn.Linear)]:
        parametrize.register_parametrization(layer, "weight", LowRankChange(layer, rank))


def merge_adapters(module: nn.Module) -> None:
    for layer in [each for each in module.modules() if parametrize.is_parametrized(each)]:
        parametrize.remove_parametrizations(layer, "weight")
