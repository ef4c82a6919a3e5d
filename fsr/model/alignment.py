"""Tie a window's pieces to its words, trees and frames. In a batch, each field gains a first axis of windows."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy
import torch
from torch import Tensor

from fsr.language.answer_match import answer_words
from fsr.language.frame_match import Match, find_asked_roles, match_frames
from fsr.language.frame_parser.inputs import RELATIONS, TAGS
from fsr.language.lexicon import TARGET, Lexicon
from fsr.nn.padding import NONE, Table
from fsr.nn.pieces import FIRST_OPTION, QUESTION, STORY, Window
from fsr.types import Analysis, Frame, Role, Span, Word

# Whether a role of a matching frame is one that the question asks for, fills itself, or neither.
ASKED, GIVEN, OTHER = range(3)
ROLE_MATCHES = 3 * len(Match)
ECHOES = 4


@dataclass(frozen=True)
class Words(Table):
    """The story's words, and then those of the question and options. Each field is (words,)."""

    first_piece: Tensor  # NONE, like the next, for a word that the window does not hold
    last_piece: Tensor
    part: Tensor
    sentence: Tensor
    counts: Tensor  # 0 for an article or punctuation, which an answer may have or lack
    echo: Tensor  # where else its lemma stands: 1 for the question, or from there the story; plus 2 for an option
    head: Tensor
    depth: Tensor
    relation: Tensor
    tag: Tensor


@dataclass(frozen=True)
class Targets(Table):
    """Each field is (targets,)."""

    unit: Tensor
    piece: Tensor  # the last of its first word


@dataclass(frozen=True)
class FrameSpans(Table):
    """A span is a word of a target, or the words that fill one of its frame's roles. Each field is (spans,)."""

    first_piece: Tensor
    last_piece: Tensor
    target: Tensor
    role: Tensor
    match: Tensor  # with the question's frames: see `_match_roles`


@dataclass(frozen=True)
class Alignment:
    words: Words
    word_of_piece: Tensor  # (pieces,): the first, or NONE
    ancestors: Tensor  # (2, pairs): the pieces for which `ancestor_mask` holds
    targets: Targets
    spans: FrameSpans


def overlap(window: Window, spans_by_part: Sequence[Sequence[Word | Role | Span]]) -> Tensor:
    """(pieces, spans): whether a piece shares a character with a span of its own part.

    Tokenizers and spaCy cut differently ("didn|'|t", "did|n't"), so one piece can belong to two words.
    """
    rows = [(part, span.start, span.end) for part, spans in enumerate(spans_by_part) for span in spans]
    parts, starts, ends = torch.tensor(rows, dtype=torch.long).view(-1, 3).T
    return (window.parts[:, None] == parts) & (window.starts[:, None] < ends) & (window.ends[:, None] > starts)


def covers(rows: Words | FrameSpans, pieces: int) -> Tensor:
    """(..., pieces, rows): whether a piece is in a word or a span."""
    places = torch.arange(pieces, device=rows.first_piece.device)[:, None]
    return (rows.first_piece[..., None, :] <= places) & (places <= rows.last_piece[..., None, :])


def align(window: Window, analyses: Sequence[Analysis], lexicon: Lexicon) -> Alignment:
    """`analyses` is indexed by part: the story, the question, then each option."""
    pieces = _PieceFinder(window)
    words = Words.of(list(_describe_words(analyses, pieces)))
    questions = [(frame, find_asked_roles(analyses[QUESTION], frame)) for frame in analyses[QUESTION].frames]
    targets: list[tuple[int, int]] = []
    spans: list[tuple[int, ...]] = []
    for part, analysis in enumerate(analyses):
        for frame in analysis.frames:
            if (piece := pieces.find(part, frame.target[0])[1]) == NONE:
                continue
            own = [*(Role(TARGET, word.start, word.end) for word in frame.target), *frame.roles]
            matches = _match_roles(lexicon, frame, own, [] if part == QUESTION else questions)
            for role, match in zip(own, matches, strict=True):
                spans.append((*pieces.find(part, role), len(targets), lexicon.role_index[role.name], match))
            targets.append((lexicon.unit_index[frame.name, frame.lexical_unit], piece))
    in_word = covers(words, len(window))
    is_in_word, word = in_word.max(dim=1)
    ancestors = ancestor_mask(words, in_word).nonzero().T.int()
    return Alignment(words, word.masked_fill(~is_in_word, NONE), ancestors, Targets.of(targets), FrameSpans.of(spans))


def ancestor_mask(words: Words, in_word: Tensor) -> Tensor:
    """SSAG-Net Eq. 1 on pieces: M[i, j] where j's word is i's word or one of its ancestors.

    A piece that belongs to no word sees only itself. in_word: (pieces, words).
    """
    in_lineage, heads = in_word.numpy().T.copy(), words.head.numpy()  # (words, pieces)
    for word in words.depth.argsort().tolist():
        if heads[word] != NONE:
            in_lineage[word] |= in_lineage[heads[word]]
    mask = numpy.eye(len(in_word), dtype=bool)
    for row, first, last in zip(in_lineage, words.first_piece.tolist(), words.last_piece.tolist(), strict=True):
        mask[max(first, 0) : last + 1] |= row
    return torch.from_numpy(mask)


class _PieceFinder:
    """The first and last piece that share a character with a span, by bisection."""

    def __init__(self, window: Window) -> None:
        self._parts: dict[int, tuple[list[int], ...]] = {}
        for part in window.parts.unique().tolist():
            places = ((window.parts == part) & (window.ends > window.starts)).nonzero()[:, 0]
            self._parts[part] = places.tolist(), window.starts[places].tolist(), window.ends[places].tolist()

    def find(self, part: int, span: Word | Role | Span) -> tuple[int, int]:
        places, starts, ends = self._parts.get(part, ([], [], []))
        first, last = bisect_right(ends, span.start), bisect_left(starts, span.end) - 1
        return (places[first], places[last]) if first <= last else (NONE, NONE)


def _describe_words(analyses: Sequence[Analysis], pieces: _PieceFinder) -> Iterator[tuple[int, ...]]:
    story, question, *options = ({word.lemma for word in analysis.words} for analysis in analyses)
    offered = set().union(*options)
    firsts = accumulate((len(analysis.words) for analysis in analyses), initial=0)
    for part, (analysis, first) in enumerate(zip(analyses, firsts, strict=False)):
        starts, other = [sentence.start for sentence in analysis.sentences], question if part == STORY else story
        for word in analysis.words:
            yield (
                *pieces.find(part, word),
                part,
                bisect_right(starts, word.start),
                bool(answer_words(word.text)),
                (word.lemma in other) + 2 * (part < FIRST_OPTION and word.lemma in offered),
                NONE if word.head is None else first + word.head,
                len(word.ancestors),
                RELATIONS.get(word.relation, 0),
                TAGS.get(word.part_of_speech, 0),
            )


def _match_roles(
    lexicon: Lexicon, frame: Frame, roles: Sequence[Role], questions: Sequence[tuple[Frame, set[str]]]
) -> list[int]:
    """For each role, one number for how well its frame matches the question's best, and what that does with it."""
    match, asked, given = Match.NONE, set[str](), set[str]()
    for other, own in questions:
        if (found := match_frames(lexicon, other, frame)) > match:
            match, asked, given = found, own, {role.name for role in other.roles}
    return [3 * match + (ASKED if role.name in asked else GIVEN if role.name in given else OTHER) for role in roles]
