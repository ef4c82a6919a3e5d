"""Low-rank adapters (LoRA) on every matrix of an encoder."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

# What PEFT appends to a layer's name. The weight changes by up @ down.
DOWN, UP = "lora_A.default.weight", "lora_B.default.weight"


def add_adapters(module: nn.Module, rank: int) -> None:
    from peft import LoraConfig, inject_adapter_in_model  # imports transformers, which takes seconds

    layers = _layers(module)
    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank, target_modules=list(layers)), module)
    for name, layer in layers.items():
        nn.init.normal_(module.get_parameter(f"{name}.{DOWN}"), std=layer.in_features**-0.5)


def adapter_shapes(module: nn.Module, rank: int, prefix: str) -> dict[str, torch.Size]:
    """Of the tensors that `add_adapters` would add."""
    return {
        f"{prefix}.{name}.{side}": torch.Size(shape)
        for name, layer in _layers(module).items()
        for side, shape in ((DOWN, (rank, layer.in_features)), (UP, (layer.out_features, rank)))
    }


def merge_adapters(module: nn.Module, tensors: Mapping[str, Tensor], prefix: str) -> None:
    """Add stored adapters to the weights of a module that has none. That needs no PEFT, and costs nothing to run."""
    for name, layer in _layers(module).items():
        up, down = (tensors[f"{prefix}.{name}.{side}"].float() for side in (UP, DOWN))
        layer.weight = nn.Parameter(torch.addmm(layer.weight, up, down), requires_grad=False)


def _layers(module: nn.Module) -> dict[str, nn.Linear]:
    return {name: layer for name, layer in module.named_modules() if isinstance(layer, nn.Linear)}


def rename_adapters(tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    """Formats 1 and 2 did not use PEFT's names."""
    earlier = "parametrizations.weight.0"
    return {name.replace(f"{earlier}.down", DOWN).replace(f"{earlier}.up", UP): each for name, each in tensors.items()}
