"""The syntax-guided layer (SSAG-Net section 4.1), and what the tree says about a candidate answer."""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, one_hot

from fsr.language.frame_parser.inputs import RELATIONS, TAGS
from fsr.model.alignment import ECHOES
from fsr.model.batch import Batch
from fsr.model.candidates import Candidates, Description, LabelWeights, sum_where
from fsr.nn.encoders.t5_stack import attend
from fsr.nn.padding import NONE, mean_where, take

MAX_DEPTH = 8
MAX_COUNT = 4  # of a span's roots, and of the arcs that it cuts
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
        self.subtree = SubtreeDescriber(width) if describes_spans else None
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


class SubtreeDescriber(nn.Module):
    """How a candidate span lies in the tree: its roots, its first and last word, and the arcs that it cuts.

    A whole phrase has one root and cuts no arc. "tomato" in "tomato and pepper" cuts a `cc` and a `conj`.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        relations, tags, *_ = _LABELS
        self.mix = nn.Linear(2 * width + 3 * relations, width, bias=False)
        self.counts = LabelWeights(MAX_COUNT + 1, uses=2)
        self.relations = LabelWeights(relations, uses=8)
        self.tags = LabelWeights(tags, uses=3)

    def forward(self, candidates: Candidates, batch: Batch) -> Description:
        words, (first, last, inside, vectors) = batch.words, candidates
        head = words.head[:, None]
        head_inside = (first[..., None] <= head) & (head <= last[..., None])
        is_word = ((words.relation != RELATIONS["punct"]) & (words.part != NONE))[:, None]
        roots, left_out = inside & ~head_inside & is_word, ~inside & head_inside & is_word
        is_before = torch.arange(head.shape[-1], device=head.device) < first[..., None]
        before, after = left_out & is_before, left_out & ~is_before

        relations = one_hot(words.relation.clamp(min=0), _LABELS[0]).to(vectors.dtype)
        arcs = [(each.to(relations.dtype) @ relations).clamp(max=2) for each in (roots, before, after)]
        described = torch.cat([mean_where(roots, vectors), mean_where(roots, take(vectors, words.head)), *arcs], dim=-1)

        is_asked = words.echo % 2 == 1
        head_is_asked = is_asked.gather(1, words.head.clamp(min=0)) & (words.head != NONE)
        root, asked_root, cut_before, cut_after, asked_before, asked_after, opening, closing = self.relations(
            batch.kinds, words.relation
        ).unbind(dim=-1)
        root_tag, opening_tag, closing_tag = self.tags(batch.kinds, words.tag).unbind(dim=-1)
        root_count, cut_count = (
            self.counts(batch.kinds, each.sum(dim=-1).clamp(max=MAX_COUNT))[..., use]
            for use, each in enumerate((roots, left_out))
        )
        scores = (
            sum_where(roots, root + root_tag + asked_root * head_is_asked) / roots.sum(dim=-1).clamp(min=1)
            + sum_where(before, cut_before + asked_before * is_asked)
            + sum_where(after, cut_after + asked_after * is_asked)
            + (opening + opening_tag).gather(1, first)
            + (closing + closing_tag).gather(1, last)
        )
        return Description(self.mix(described), scores + root_count + cut_count)
