"""Where an answer starts and ends (SSAG-Net Eq. 4), and a second score of the likeliest spans as wholes."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, one_hot, pad

from fsr.language.questions import QUESTION_KINDS
from fsr.model.alignment import ECHOES, Words, covers
from fsr.model.batch import Batch
from fsr.model.candidates import Candidates, Description, LabelWeights
from fsr.model.states import States
from fsr.nn.padding import take
from fsr.nn.pieces import STORY

IMPOSSIBLE = -1e4
MAX_WORDS = 50  # room for the whole clause that answers a "why"
CANDIDATES = 32
_LENGTHS = (1, 2, 3, 4, 6, 9, 13, 19, 28)  # the upper ends of the classes of length, in words
_MAX_COUNT = 3
_SHAPES = 2 * (_MAX_COUNT + 1) + len(_LENGTHS) + 1
# The starts and ends fit their training questions too well, so the experts learn with only this share of their score.
TRUST_IN_TRAINING = 0.3
NETWORK_WEIGHT, LABELS_WEIGHT = 0.5, 1.5  # of the two experts in an answer


class SpanScores(NamedTuple):
    """All scores are log probabilities."""

    pieces: Tensor  # (windows, 2, pieces): of each piece as the start, and as the end
    words: Tensor  # (windows, 2, words): the same for words
    first: Tensor  # (windows, candidates): a word, like `last`
    last: Tensor
    candidates: Tensor  # (windows, candidates): among themselves
    experts: Tensor  # (windows, 2, candidates): the same by the network and by the labels' weights, which learn apart

    def probabilities(self, window: int, words: int) -> Tensor:
        """(first word, length - 1), over the story's `words`. The candidates share out their total anew."""
        table = _join(self.words[window].double()).exp()
        places = self.first[window], self.last[window] - self.first[window]
        table[places] = table[places].sum() * self.candidates[window].double().exp()
        return table[:words]


class SpanHead(nn.Module):
    """The paper's linear score of each piece, plus a small convolution that looks at its neighbours.

    Starts and ends that are scored apart can come from two mentions, so the best pairs are then scored together.
    """

    def __init__(self, *, encoder_width: int, width: int, dropout: float) -> None:
        super().__init__()
        self.linear = nn.Linear(encoder_width, 2, bias=False)
        self.narrow = nn.Linear(encoder_width, width)
        self.echo = nn.Linear(ECHOES, width, bias=False)
        self.mix = nn.Conv1d(width, width, 3, padding=1)
        self.score = nn.Conv1d(width, 2, 3, padding=1, bias=False)
        self.dropout = nn.Dropout1d(dropout)
        self.ends = nn.Linear(2 * width, width)
        self.shape = nn.Embedding(_SHAPES + QUESTION_KINDS, width)
        self.shape_weights = LabelWeights(_SHAPES)
        self.rerank = nn.Linear(width, 1, bias=False)
        nn.init.zeros_(self.linear.weight)
        nn.init.normal_(self.shape.weight, std=0.1)

    def forward(self, states: States, batch: Batch, describe: Callable[[Candidates], list[Description]]) -> SpanScores:
        """`describe` gives the branches' view of the candidates."""
        words, in_story = batch.words, (batch.pieces.parts == STORY)[:, None, :]
        projected = states.project(torch.cat([self.linear.weight, self.narrow.weight]))
        echo = words.echo.gather(1, batch.word_of_piece.clamp(min=0))
        added = self.echo(one_hot(echo, ECHOES).float()) + self.narrow.bias.to(projected.dtype)
        narrowed = self.dropout(gelu(projected[..., 2:] + added).mT) * in_story
        hidden = self.dropout(gelu(self.mix(narrowed))) * in_story
        pieces = (projected[..., :2].mT + self.score(hidden)).float().masked_fill(~in_story, IMPOSSIBLE).log_softmax(-1)

        by_word = _to_words(pieces, words)
        scores, places = _join(by_word).flatten(1).topk(CANDIDATES)
        first = places // MAX_WORDS
        last = (first + places % MAX_WORDS).clamp(max=by_word.shape[-1] - 1)
        indices = torch.arange(by_word.shape[-1], device=first.device)
        inside = (first[..., None] <= indices) & (indices <= last[..., None])
        by_piece = (narrowed + hidden).mT
        candidates = Candidates(
            first, last, inside, take(by_piece, words.first_piece) + take(by_piece, words.last_piece)
        )
        parts = [self._describe(candidates, batch), *describe(candidates)]
        vectors, weights = (torch.stack([each.float() for each in own]).sum(dim=0) for own in zip(*parts, strict=True))
        experts = torch.stack([self.rerank(gelu(vectors))[..., 0].float(), weights], dim=1)
        return SpanScores(
            pieces,
            by_word,
            first,
            first + places % MAX_WORDS,
            (scores + NETWORK_WEIGHT * experts[:, 0] + LABELS_WEIGHT * experts[:, 1]).log_softmax(dim=-1),
            (TRUST_IN_TRAINING * scores.detach()[:, None] + experts).log_softmax(dim=-1),
        )

    def _describe(self, candidates: Candidates, batch: Batch) -> Description:
        """A span's first and last word, its length, the sentence ends in it, and its words from the question."""
        (first, last, inside, vectors), words = candidates, batch.words
        length = torch.bucketize(last - first + 1, first.new_tensor(_LENGTHS))
        sentences = (words.sentence.gather(1, last) - words.sentence.gather(1, first)).clamp(0, _MAX_COUNT)
        echoes = (inside & ((words.echo % 2 == 1) & (words.counts == 1))[:, None]).sum(dim=-1).clamp(max=_MAX_COUNT)
        shapes = torch.stack([sentences, _MAX_COUNT + 1 + echoes, 2 * (_MAX_COUNT + 1) + length], dim=-1)
        ends = self.ends(torch.cat([take(vectors, first), take(vectors, last)], dim=-1))
        return Description(
            ends + self.shape(shapes).sum(dim=-2) + self.shape(_SHAPES + batch.kinds)[:, None],
            self.shape_weights(batch.kinds, shapes.flatten(1)).view_as(shapes).sum(dim=-1),
        )


def _to_words(pieces: Tensor, words: Words) -> Tensor:
    """(windows, 2, words), from log probabilities of pieces. A piece that two words share is split between them."""
    in_word = covers(words, pieces.shape[-1]).float()
    with torch.autocast(pieces.device.type, enabled=False):
        summed = pieces.exp() / in_word.sum(dim=-1).clamp(min=1)[:, None] @ in_word
    return summed.clamp(min=1e-30).log().masked_fill((words.part != STORY)[:, None], IMPOSSIBLE)


def _join(by_word: Tensor) -> Tensor:
    """(..., first word, length - 1): each span's log probability. by_word: (..., 2, words)."""
    starts, ends = by_word.unbind(dim=-2)
    return starts[..., None] + pad(ends, (0, MAX_WORDS - 1), value=IMPOSSIBLE).unfold(-1, MAX_WORDS, 1)
