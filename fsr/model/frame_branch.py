"""From targets to a frame vector for each piece."""

from __future__ import annotations

from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, normalize

from fsr.language.lexicon import Lexicon
from fsr.model.batch import Batch
from fsr.model.config import ModelConfig
from fsr.model.encoders import Encoder
from fsr.model.frame_equations import attend_to_lexical_units, attend_to_related_frames, average_lexical_units

# Units all have this length, so that their products, at most 9, make a softmax that is neither flat nor one-hot.
UNIT_LENGTH = 3.0
INITIAL_GATE = 0.1


class FrameBranch(nn.Module):
    """Lexical units are projected from the encoder's embeddings, so a checkpoint stores nothing of the lexicon."""

    unit_pieces: Tensor
    unit_offsets: Tensor
    distinct_pieces: Tensor
    frame_of_unit: Tensor
    is_related: Tensor
    settled_units: Tensor | None

    def __init__(self, config: ModelConfig, encoder: Encoder, lexicon: Lexicon) -> None:
        super().__init__()
        self.representation = config.frames
        self.project = nn.Linear(encoder.width, config.width, bias=False)
        self.integrate = nn.Sequential(nn.LayerNorm(config.width), nn.Dropout(config.dropout))
        self.widen = nn.Linear(config.width, encoder.width, bias=False)
        self.gate = nn.Parameter(torch.tensor(INITIAL_GATE))

        spelled = encoder.tokenizer([unit.lemma for unit in lexicon.units], add_special_tokens=False)["input_ids"]
        distinct, unit_pieces = torch.tensor([id_ for ids in spelled for id_ in ids]).unique(return_inverse=True)
        is_related = torch.zeros(len(lexicon.frame_index), len(lexicon.frame_index), dtype=torch.bool)
        for name, index in lexicon.frame_index.items():
            is_related[index, [lexicon.frame_index[other] for other in lexicon.related_frames(name)]] = True
        buffers = {
            "distinct_pieces": distinct,
            "unit_pieces": unit_pieces,
            "unit_offsets": torch.tensor([0, *accumulate(map(len, spelled[:-1]))]),
            "frame_of_unit": torch.tensor([lexicon.frame_index[unit.frame] for unit in lexicon.units]),
            "is_related": is_related,
            "settled_units": None,
        }
        for name, buffer in buffers.items():
            self.register_buffer(name, buffer, persistent=False)

    def train(self, mode: bool = True) -> FrameBranch:
        self.settled_units = None
        return super().train(mode)

    def units(self, embeddings: nn.Embedding) -> Tensor:
        """(units, width). Outside training they cannot change, so they are computed once."""
        if self.settled_units is not None:
            return self.settled_units
        projected = self.project(embeddings(self.distinct_pieces).float()).float()
        units = UNIT_LENGTH * normalize(embedding_bag(self.unit_pieces, projected, self.unit_offsets, mode="mean"))
        if not self.training and not torch.is_grad_enabled():
            self.settled_units = units
        return units

    def forward(self, batch: Batch, embeddings: nn.Embedding) -> Tensor:
        """(windows, pieces, encoder width): gate * frames, zero outside any target."""
        targets, slots = batch.target_units.unique(return_inverse=True)
        frames = self.widen(self.integrate(self._represent(targets, self.units(embeddings))))
        return batch.in_target.to(frames.dtype) @ (self.gate * frames)[slots]

    def _represent(self, targets: Tensor, units: Tensor) -> Tensor:
        if self.representation == "lua":
            return average_lexical_units(targets, units, self.frame_of_unit)
        if self.representation == "tlua":
            return attend_to_lexical_units(targets, units, self.frame_of_unit)[0]
        return attend_to_related_frames(targets, units, self.frame_of_unit, self.is_related)[0]
