"""For each role of a target's frame, a choice among all spans of the sentence and none."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from fsr.language.frame_parser import trees
from fsr.language.frame_parser.inputs import RELATIONS, ParserBatch
from fsr.language.lexicon import Lexicon
from fsr.nn.lstm import read_both_ways
from fsr.nn.padding import NONE, pad_indices

MAX_DISTANCE = 12
LENGTHS = 8  # span lengths in buckets: 1, 2, 3 to 4, 5 to 8, and so on
ROLE_DETAIL = 32
FEATURE_SCALE = 5.0


class RoleScores(NamedTuple):
    """One row for each role of each target's frame."""

    target: Tensor  # (rows,)
    role: Tensor  # (rows,): the role's place among its frame's
    log_probabilities: Tensor  # (rows, words * words + 1): first * words + last, and at the end no span


class FeatureEmbedding(nn.Embedding):
    """Stored small and read large, so that a rare row's few updates count beside the states that it is added to."""

    def reset_parameters(self) -> None:
        nn.init.normal_(self.weight, std=0.05)

    def forward(self, indices: Tensor) -> Tensor:
        return FEATURE_SCALE * super().forward(indices)


class BidirectionalLSTM(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(width, width // 2, batch_first=True)
        self.backward = nn.LSTM(width, width // 2, batch_first=True)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        own_type = next(self.parameters()).dtype
        return read_both_ways(self.onward, self.backward, states.to(own_type), lengths).to(states.dtype)


class RoleHead(nn.Module):
    roles_of_frame: Tensor
    name_of_role: Tensor
    is_core: Tensor

    def __init__(self, lexicon: Lexicon, *, width: int, dropout: float) -> None:
        super().__init__()
        half = width // 2
        roles = [(frame, role) for frame in lexicon.frames for role in lexicon.roles[frame]]
        place = {pair: index for index, pair in enumerate(roles)}
        buffers = {
            "roles_of_frame": pad_indices(
                [[place[name, role] for role in lexicon.roles[name]] for name in lexicon.frames]
            ),
            "name_of_role": torch.tensor([lexicon.role_index[role] for _, role in roles]),
            "is_core": torch.tensor([lexicon.is_core(frame, role) for frame, role in roles]).long(),
        }
        for name, buffer in buffers.items():
            self.register_buffer(name, buffer, persistent=False)
        self.distance = FeatureEmbedding(2 * MAX_DISTANCE + 1, width)
        self.path = FeatureEmbedding(trees.PATH_SHAPES, width)
        self.branch = FeatureEmbedding(len(RELATIONS) + 1, width)
        self.norm = nn.LayerNorm(width)
        self.readers = nn.ModuleList(BidirectionalLSTM(width) for _ in range(2))
        self.dropout = nn.Dropout(dropout)
        self.edges = nn.Linear(width, 2 * half)
        self.pairs = nn.Linear(width, half)
        # A role is its name, shared between frames, plus a little of its own.
        self.role_name = FeatureEmbedding(len(lexicon.role_index), half)
        self.role_core = FeatureEmbedding(2, half)
        self.role_detail = nn.Sequential(FeatureEmbedding(len(roles), ROLE_DETAIL), nn.Linear(ROLE_DETAIL, half))
        self.from_target = nn.Linear(width, half)
        self.query = nn.Sequential(
            nn.LayerNorm(half), nn.Linear(half, width), nn.GELU(), nn.Linear(width, 2 * half + 1)
        )
        self.span_shapes = nn.Linear(width, trees.SPAN_SHAPES + LENGTHS + 3)

    def forward(self, words: Tensor, context: Tensor, batch: ParserBatch, rows: Tensor, frames: Tensor) -> RoleScores:
        """words: (sentences, words, width). `rows` picks candidates, each with its frame and its `context` vector."""
        sentence, places = batch.sentence[rows], torch.arange(words.shape[1], device=words.device)
        in_target = (batch.target_words[rows, :, None] == places).any(dim=1)
        is_word = batch.first_piece[sentence] != NONE
        arcs = trees.find_arcs(batch.heads)
        path, branch = trees.trace_paths(trees.find_lineage(arcs)[sentence], in_target)
        distance = (places - batch.target_words[rows, :1]).masked_fill(in_target, 0).clamp(-MAX_DISTANCE, MAX_DISTANCE)
        states = self.norm(
            words[sentence]
            + context[:, None]
            + self.distance(distance + MAX_DISTANCE)
            + self.path(path)
            + self.branch(batch.relations[sentence].gather(1, branch))
        )
        for reader in self.readers:
            states = states + reader(self.dropout(states), is_word.sum(dim=1))
        states = self.dropout(states)
        target = (states * in_target[..., None]).sum(dim=1) / in_target.sum(dim=1, keepdim=True)

        spans = self._score_spans(states, target, in_target, trees.shape_spans(arcs, batch.relations)[sentence])
        spans = spans.masked_fill(~(is_word[:, None] & (places >= places[:, None])), -torch.inf)
        roles = self.roles_of_frame[frames]
        owner, role = (roles != NONE).nonzero().T
        roles = roles[owner, role]
        queries = self.query(
            self.role_name(self.name_of_role[roles])
            + self.role_core(self.is_core[roles])
            + self.role_detail(roles)
            + self.from_target(target + context)[owner]
        )
        by_target = queries.new_zeros(len(frames), int(role.max()) + 1, queries.shape[1] - 1)
        by_target[owner, role] = queries[:, 1:]
        edges = zip(by_target.chunk(2, dim=-1), gelu(self.edges(states)).chunk(2, dim=-1), strict=True)
        first, last = ((query @ edge.mT)[owner, role] / edge.shape[-1] ** 0.5 for query, edge in edges)
        scores = (first[:, :, None] + last[:, None] + spans[owner]).flatten(1)
        absent = queries[:, :1] + 8  # most roles are absent, and there are hundreds of spans to outweigh
        return RoleScores(owner, role, torch.cat([scores, absent], dim=1).float().log_softmax(dim=1))

    def _score_spans(self, states: Tensor, target: Tensor, in_target: Tensor, tree_shapes: Tensor) -> Tensor:
        """(targets, first word, last word): how well a span would fill any role."""
        places = torch.arange(states.shape[1], device=states.device)
        lengths = (places - places[:, None] + 1).clamp(min=1)
        seen = in_target.cumsum(dim=1)
        covered = seen[:, None] - (seen - in_target.long())[:, :, None]
        overlap = (covered > 0).long() + (covered == lengths).long()  # apart from the target, around it, or within it
        length_buckets = lengths.log2().ceil().long().clamp(max=LENGTHS - 1).expand_as(tree_shapes)
        weights = self.span_shapes(target).split([trees.SPAN_SHAPES, LENGTHS, 3], dim=1)
        shapes = zip(weights, (tree_shapes, length_buckets, overlap), strict=True)
        opening, closing = self.pairs(states).chunk(2, dim=-1)
        paired = opening @ closing.mT / opening.shape[-1] ** 0.5
        return paired + sum(weight.gather(1, shape.flatten(1)).view_as(shape) for weight, shape in shapes)
