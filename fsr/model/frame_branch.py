"""From quadruples of target, frame, roles and spans to a vector for each piece (FSR sections 2 and 3)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, embedding_bag, gelu, normalize

from fsr.language.lexicon import Lexicon
from fsr.model.batch import Batch
from fsr.model.config import ModelConfig
from fsr.model.frame_equations import attend_to_lexical_units, attend_to_related_frames, average_lexical_units
from fsr.nn.encoders import Encoder
from fsr.nn.padding import NONE, pad_indices

# Units all have this length, so that their products, at most 9, make a softmax that is neither flat nor one-hot.
UNIT_LENGTH = 3.0
INITIAL_GATE = 0.1


class Represented(NamedTuple):
    targets: Tensor  # (targets,): indices of lexical units
    vectors: Tensor  # (targets, width)
    unit_weights: Tensor | None  # TLUA's, (targets, max_units), in the order of the frame's units
    frame_weights: Tensor | None  # FRA's, (targets, frames)


class FrameBranch(nn.Module):
    """Units and roles are projected from the encoder's embeddings of their names, so a checkpoint stores no lexicon."""

    unit_pieces: Tensor
    role_pieces: Tensor
    frame_of_unit: Tensor
    units_of_frame: Tensor
    is_related: Tensor
    settled_units: Tensor | None

    def __init__(self, config: ModelConfig, encoder: Encoder, lexicon: Lexicon) -> None:
        super().__init__()
        self.representation = config.frames
        self.listed_units = lexicon.listed_units
        self.project = nn.Linear(encoder.width, config.width, bias=False)
        self.from_frame = nn.Sequential(nn.LayerNorm(config.width), nn.Linear(config.width, config.width))
        self.dropout = nn.Dropout(config.dropout)
        self.widen = nn.Linear(config.width, encoder.width, bias=False)
        self.gate = nn.Parameter(torch.tensor(INITIAL_GATE))

        self._tokenizer, self._units = encoder.tokenizer, lexicon.units
        is_related = torch.zeros(len(lexicon.frames), len(lexicon.frames), dtype=torch.bool)
        for index, name in enumerate(lexicon.frames):
            is_related[index, [lexicon.frame_index[other] for other in lexicon.related_frames(name)]] = True
        buffers = {
            "unit_pieces": self._spell([unit.lemma for unit in lexicon.units[: self.listed_units]]),
            "role_pieces": self._spell([name.replace("_", " ").lower() for name in lexicon.role_index]),
            "frame_of_unit": torch.tensor(lexicon.frame_of_unit),
            "units_of_frame": pad_indices([lexicon.units_of_frame[name] for name in lexicon.frames]),
            "is_related": is_related,
            "settled_units": None,
        }
        for name, buffer in buffers.items():
            self.register_buffer(name, buffer, persistent=False)

    def train(self, mode: bool = True) -> FrameBranch:
        self.settled_units = None
        return super().train(mode)

    def forward(self, batch: Batch, embeddings: nn.Embedding) -> tuple[Tensor, Represented]:
        """gate * frames, (windows, pieces, encoder width), zero where no target or role covers a piece.

        Each span's vector joins its frame with its role, and a piece takes the mean over the spans that it is in.
        """
        targets, target_of_span = batch.span_units.clamp(min=0).unique(return_inverse=True)
        roles, role_of_span = batch.span_roles.clamp(min=0).unique(return_inverse=True)
        represented = self.represent(targets, embeddings)
        frames = self.from_frame(represented.vectors)
        role_vectors = UNIT_LENGTH * self._embed(self.role_pieces[roles], embeddings)
        spans = gelu(embedding(target_of_span, frames) + embedding(role_of_span, role_vectors))
        shares = normalize(batch.in_span.to(spans.dtype), p=1, dim=-1)
        return self.widen(self.gate * (shares @ self.dropout(spans))), represented

    def represent(self, targets: Tensor, embeddings: nn.Embedding) -> Represented:
        """The frame vector for each of `targets`, which index the lexicon's units."""
        units = self._listed_units(embeddings)
        frames = self.frame_of_unit[targets]
        members = self.units_of_frame[frames]
        own_units = embedding(members.clamp(min=0), units)
        if self.representation == "lua":
            return Represented(targets, average_lexical_units(own_units, members != NONE), None, None)
        target = self._embed(self._spell([self._units[index].lemma for index in targets.tolist()]), embeddings)
        is_other_unit = (members != NONE) & (members != targets[:, None])
        vectors, unit_weights = attend_to_lexical_units(target, own_units, is_other_unit)
        if self.representation == "tlua":
            return Represented(targets, vectors, unit_weights, None)
        vectors, frame_weights = attend_to_related_frames(
            target, vectors, self.is_related[frames], units, self.frame_of_unit[: self.listed_units]
        )
        return Represented(targets, vectors, unit_weights, frame_weights)

    def _listed_units(self, embeddings: nn.Embedding) -> Tensor:
        """Outside training they cannot change, so they are computed once."""
        if self.settled_units is not None:
            return self.settled_units
        units = self._embed(self.unit_pieces, embeddings)
        if not self.training and not torch.is_grad_enabled():
            self.settled_units = units
        return units

    def _spell(self, names: Sequence[str]) -> Tensor:
        return pad_indices(self._tokenizer.spell(names)).to(self.gate.device)

    def _embed(self, pieces: Tensor, embeddings: nn.Embedding) -> Tensor:
        """(names, width), from each name's pieces. Each distinct piece is projected once."""
        is_piece = pieces != NONE
        distinct, places = pieces[is_piece].unique(return_inverse=True)
        sizes = is_piece.sum(dim=1)
        projected = self.project(embeddings(distinct).float()).float()
        return UNIT_LENGTH * normalize(embedding_bag(places, projected, sizes.cumsum(dim=0) - sizes, mode="mean"))
