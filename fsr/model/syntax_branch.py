"""The syntax-guided layer (SSAG-Net section 4.1), and what the tree says about a candidate answer."""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, one_hot

from fsr.language.frame_parser.inputs import RELATIONS, TAGS
from fsr.model.alignment import ECHOES, Words
from fsr.model.batch import Batch
from fsr.model.span_head import Candidates
from fsr.nn.encoders.t5_stack import attend
from fsr.nn.padding import NONE, mean_where, take

MAX_DEPTH = 8
MAX_ROOTS = 4
# How many values each of a word's labels has: its relation, part of speech, depth and echo.
_LABELS = (len(RELATIONS) + 1, len(TAGS) + 1, MAX_DEPTH + 1, ECHOES)


class SyntaxBranch(nn.Module):
    """Multi-head self-attention under the ancestor mask, then a feed-forward step.

    Beside its state, a piece brings its word's labels and the state of that word's head.
    """

    def __init__(self, *, encoder_width: int, width: int, heads: int, dropout: float, describes_spans: bool) -> None:
        super().__init__()
        self.heads = heads
        self.narrow = nn.Sequential(nn.Linear(encoder_width, width), nn.LayerNorm(width))
        self.dropout = nn.Dropout1d(dropout)
        self.labels = nn.Linear(sum(_LABELS), width, bias=False)
        self.from_head = nn.Linear(width, width, bias=False)
        self.query_key_value = nn.Linear(width, 3 * width, bias=False)
        self.own = nn.Linear(width, width, bias=False)
        self.feed_forward = nn.Linear(width, width)
        self.widen = nn.Linear(width, encoder_width, bias=False)
        features = 2 * width + 3 * _LABELS[0] + MAX_ROOTS + 1
        self.subtree = nn.Linear(features, width, bias=False) if describes_spans else None
        nn.init.normal_(self.labels.weight, std=0.5)

    def forward(self, states: Tensor, batch: Batch) -> Tensor:
        """(windows, pieces, width), which `widen` adds to the states."""
        words, narrowed = batch.words, self.dropout(self.narrow(states).mT).mT
        columns = (words.relation, words.tag, words.depth.clamp(max=MAX_DEPTH), words.echo)
        places = torch.stack([each.clamp(min=0) + sum(_LABELS[:index]) for index, each in enumerate(columns)], dim=-1)
        labels = self.labels(narrowed.new_zeros(*words.head.shape, sum(_LABELS)).scatter_(-1, places, 1))
        heads = take(take(narrowed, words.last_piece) + labels, words.head)
        inputs = narrowed + take(labels + self.from_head(heads), batch.word_of_piece)
        query, key, value = self.query_key_value(inputs).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        bias = torch.where(batch.ancestor_mask[:, None], query.new_zeros(()), -torch.inf)
        attended = attend(query / query.shape[-1] ** 0.5, key, value, bias, 0.0)
        return gelu(self.feed_forward(attended.transpose(1, 2).flatten(2)) + self.own(inputs))

    def describe(self, candidates: Candidates, words: Words) -> Tensor:
        """(windows, candidates, width): each span's roots, their heads, and the arcs that it cuts, by relation.

        A whole phrase has one root and cuts no arc. "tomato" in "tomato and pepper" cuts a `cc` and a `conj`.
        """
        assert self.subtree is not None
        inside, head = candidates.inside, words.head[:, None]
        head_inside = (candidates.first[..., None] <= head) & (head <= candidates.last[..., None])
        is_word = ((words.relation != RELATIONS["punct"]) & (words.part != NONE))[:, None]
        roots, left_out = inside & ~head_inside & is_word, ~inside & head_inside & is_word
        is_before = torch.arange(head.shape[-1], device=head.device) < candidates.first[..., None]
        relations = one_hot(words.relation.clamp(min=0), _LABELS[0]).to(candidates.words.dtype)
        arcs = [each.to(relations.dtype) @ relations for each in (roots, left_out & is_before, left_out & ~is_before)]
        features = [
            mean_where(roots, candidates.words),
            mean_where(roots, take(candidates.words, words.head)),
            *(each.clamp(max=2) for each in arcs),
            one_hot(roots.sum(dim=-1).clamp(max=MAX_ROOTS), MAX_ROOTS + 1).to(relations.dtype),
        ]
        return self.subtree(torch.cat(features, dim=-1))
