"""From quadruples of target, frame, roles and spans to a vector for each piece (FSR sections 2 and 3)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, embedding_bag, gelu, normalize

from fsr.language.lexicon import Lexicon
from fsr.model.alignment import ROLE_MATCHES, covers
from fsr.model.batch import Batch
from fsr.model.candidates import Candidates, Description, LabelWeights, sum_where
from fsr.model.config import ModelConfig
from fsr.model.frame_equations import attend_to_lexical_units, attend_to_related_frames, average_lexical_units
from fsr.nn.encoders import Encoder
from fsr.nn.padding import NONE, mean_where, pad_indices, take

# Units all have this length, so that their products, at most 9, make a softmax that is neither flat nor one-hot.
UNIT_LENGTH = 3.0
INITIAL_GATE = 0.5


class Represented(NamedTuple):
    targets: Tensor  # (targets,): indices of lexical units
    vectors: Tensor  # (targets, width)
    unit_weights: Tensor | None  # TLUA's, (targets, max_units), in the order of the frame's units
    frame_weights: Tensor | None  # FRA's, (targets, frames)


class Framed(NamedTuple):
    pieces: Tensor  # (windows, pieces, width), which `gate * widen` adds to the states; zero outside targets and roles
    spans: Tensor  # (windows, spans, width)
    represented: Represented


class FrameBranch(nn.Module):
    """Frames and roles as vectors. A target's vector joins its lemma with its state, so it depends on the sentence.

    Units and roles are projected from the encoder's embeddings of their names, so a checkpoint stores no lexicon.
    """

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
        has_context = config.architecture == "ssag-net" and config.frames != "lua"
        self.project = nn.Linear(encoder.width, config.width, bias=False)
        self.context = nn.Linear(encoder.width, config.width, bias=False) if has_context else None
        self.from_frame = nn.Sequential(nn.LayerNorm(config.width), nn.Linear(config.width, config.width))
        self.match = nn.Embedding(ROLE_MATCHES, config.width)
        self.boundaries = RoleDescriber(config.width, lexicon) if config.open_questions else None
        self.dropout = nn.Dropout1d(config.dropout)
        self.widen = nn.Linear(config.width, encoder.width, bias=False)
        self.gate = nn.Parameter(torch.tensor(INITIAL_GATE))
        nn.init.normal_(self.match.weight, std=0.5)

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

    def forward(self, batch: Batch, embeddings: nn.Embedding, states: Tensor | None) -> Framed:
        """`states` are the encoder's, or None where the frames come before it, as in FSR.

        Each span's vector joins its frame with its role, and a piece takes the mean over the spans that it is in.
        """
        units, spans = batch.targets.unit, batch.spans
        is_target = units != NONE
        if states is None:  # a unit then has one vector, however often it occurs
            distinct, rows = units[is_target].unique(return_inverse=True)
            represented = self.represent(distinct, embeddings, None)
            vectors = embedding(rows, represented.vectors)
        else:
            represented = self.represent(units[is_target], embeddings, take(states, batch.targets.piece)[is_target])
            vectors = represented.vectors
        frames = self.from_frame(vectors)
        frames = frames.new_zeros(*units.shape, frames.shape[-1]).index_put((is_target,), frames)
        roles, role_of_span = spans.role.clamp(min=0).unique(return_inverse=True)
        role_vectors = UNIT_LENGTH * self._embed(self.role_pieces[roles], embeddings)
        labels = embedding(role_of_span, role_vectors) + self.match(spans.match.clamp(min=0))
        by_span = self.dropout(gelu(take(frames, spans.target) + labels.to(frames.dtype)).mT).mT
        return Framed(mean_where(covers(spans, batch.pieces.ids.shape[1]), by_span), by_span, represented)

    def represent(self, targets: Tensor, embeddings: nn.Embedding, states: Tensor | None) -> Represented:
        """The frame vector for each of `targets`, which index the lexicon's units. states: (targets, encoder width)."""
        frames = self.frame_of_unit[targets]
        members = self.units_of_frame[frames]
        units, rows = self._embed_units(embeddings, members)
        if self.representation == "lua":
            return Represented(targets, average_lexical_units(units, rows), None, None)
        distinct, places = targets.unique(return_inverse=True)
        lemmas = [self._units[index].lemma for index in distinct.tolist()]
        target = embedding(places, self._embed(self._spell(lemmas), embeddings))
        if states is not None and self.context is not None:
            target = UNIT_LENGTH * normalize(target + self.context(states))
        others = rows.masked_fill(members == targets[:, None], NONE)
        vectors, unit_weights = attend_to_lexical_units(target, units, others)
        if self.representation == "tlua":
            return Represented(targets, vectors, unit_weights, None)
        vectors, frame_weights = attend_to_related_frames(
            target, vectors, self.is_related[frames], units, self.frame_of_unit[: self.listed_units]
        )
        return Represented(targets, vectors, unit_weights, frame_weights)

    def _embed_units(self, embeddings: nn.Embedding, members: Tensor) -> tuple[Tensor, Tensor]:
        """The vectors of listed units, and `members` as indices into them.

        A training step embeds only those that it needs. Outside training they cannot change, so all are kept.
        """
        if not self.training and not torch.is_grad_enabled():
            if self.settled_units is None:
                self.settled_units = self._embed(self.unit_pieces, embeddings)
            return self.settled_units, members
        if self.representation == "fra":
            return self._embed(self.unit_pieces, embeddings), members
        is_needed = members.new_zeros(self.listed_units, dtype=torch.bool).index_fill(0, members[members != NONE], True)
        rows = torch.where(members == NONE, NONE, is_needed.cumsum(dim=0)[members] - 1)
        return self._embed(self.unit_pieces[is_needed], embeddings), rows

    def _spell(self, names: Sequence[str]) -> Tensor:
        return pad_indices(self._tokenizer.spell(names)).to(self.gate.device)

    def _embed(self, pieces: Tensor, embeddings: nn.Embedding) -> Tensor:
        """(names, width), from each name's pieces. Each distinct piece is projected once."""
        is_piece = pieces != NONE
        distinct, places = pieces[is_piece].unique(return_inverse=True)
        sizes = is_piece.sum(dim=1)
        projected = self.project(embeddings(distinct).float()).float()
        return UNIT_LENGTH * normalize(embedding_bag(places, projected, sizes.cumsum(dim=0) - sizes, mode="mean"))


class RoleDescriber(nn.Module):
    """The roles that a candidate span fills, and those that only start or end with it."""

    def __init__(self, width: int, lexicon: Lexicon) -> None:
        super().__init__()
        self.mix = nn.Linear(3 * width, width, bias=False)
        self.roles = LabelWeights(len(lexicon.role_index), uses=3)
        self.matches = LabelWeights(ROLE_MATCHES, uses=3)

    def forward(self, candidates: Candidates, batch: Batch, by_span: Tensor) -> Description:
        """by_span: (windows, spans, width)."""
        words, spans = batch.words, batch.spans
        is_role = (spans.role > 0)[:, None]  # neither padding nor a target
        starts = is_role & (words.first_piece.gather(1, candidates.first)[..., None] == spans.first_piece[:, None])
        ends = is_role & (words.last_piece.gather(1, candidates.last)[..., None] == spans.last_piece[:, None])
        fits = [starts & ends, starts & ~ends, ends & ~starts]
        weights = (self.roles(batch.kinds, spans.role) + self.matches(batch.kinds, spans.match)).unbind(dim=-1)
        scores = [
            sum_where(fit, own) / fit.sum(dim=-1).clamp(min=1).sqrt() for fit, own in zip(fits, weights, strict=True)
        ]
        return Description(
            self.mix(torch.cat([mean_where(fit, by_span) for fit in fits], dim=-1)), torch.stack(scores).sum(dim=0)
        )
