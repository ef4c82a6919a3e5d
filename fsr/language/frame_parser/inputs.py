"""Sentences, their trees and their candidate targets, as tensors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor

from fsr.language.frame_parser.candidates import Candidate
from fsr.nn.encoders.tokenizer import Tokenizer
from fsr.nn.padding import NONE, Tensors, pad_indices
from fsr.nn.pieces import PADDING, STORY, Pieces
from fsr.types import Word

# A longer sentence is parsed in stretches, since the work on its spans grows with the cube of its length.
MAX_WORDS = 100
MAX_PIECES_A_WORD = 4
_TAGS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
_RELATIONS = """ROOT acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound conj csubj
csubjpass dative dep det dobj expl intj mark meta neg nmod npadvmod nsubj nsubjpass nummod oprd parataxis pcomp pobj
poss preconj predet prep prt punct quantmod relcl xcomp"""
# Index 0 is for padding, and for any label that another spaCy model has.
TAGS = {name: index for index, name in enumerate(_TAGS.split(), start=1)}
RELATIONS = {name: index for index, name in enumerate(_RELATIONS.split(), start=1)}


@dataclass(frozen=True)
class ParserBatch(Tensors):
    pieces: Pieces
    first_piece: Tensor  # (sentences, words), like the next three; NONE for padding
    last_piece: Tensor
    tags: Tensor
    relations: Tensor
    heads: Tensor  # NONE for a root too
    sentence: Tensor  # (candidates,)
    target_words: Tensor  # (candidates, words in a target)
    units: Tensor  # (candidates, listed units)
    agrees: Tensor
    is_inside_longer: Tensor  # (candidates,)


def collate_sentences(
    sentences: Sequence[Sequence[Word]], candidates: Sequence[Sequence[Candidate]], tokenizer: Tokenizer
) -> ParserBatch:
    """Each word's `head` indexes its own sentence."""
    distinct = list({word.text for words in sentences for word in words})
    spelling = {
        text: ids[:MAX_PIECES_A_WORD] or [tokenizer.unknown]
        for text, ids in zip(distinct, tokenizer.spell(distinct), strict=True)
    }
    opening, closing = tokenizer.opening, tokenizer.closing
    assert opening is not None
    ids = pad_indices([[opening, *(id_ for w in words for id_ in spelling[w.text]), closing] for words in sentences])
    bounds = [list(accumulate((len(spelling[word.text]) for word in words), initial=1)) for words in sentences]
    rows = [(index, candidate) for index, found in enumerate(candidates) for candidate in found]
    in_multiword = {(index, place) for index, each in rows if len(each.words) > 1 for place in each.words}
    return ParserBatch(
        pieces=Pieces(
            ids=ids.clamp(min=0),
            parts=torch.where(ids == NONE, PADDING, STORY),
            positions=torch.arange(ids.shape[1]).repeat(len(ids), 1),
        ),
        first_piece=pad_indices([starts[:-1] for starts in bounds]),
        last_piece=pad_indices([[start - 1 for start in starts[1:]] for starts in bounds]),
        tags=pad_indices([[TAGS.get(word.part_of_speech, 0) for word in words] for words in sentences]).clamp(min=0),
        relations=pad_indices([[RELATIONS.get(w.relation, 0) for w in words] for words in sentences]).clamp(min=0),
        heads=pad_indices([[NONE if word.head is None else word.head for word in words] for words in sentences]),
        sentence=torch.tensor([index for index, _ in rows], dtype=torch.long),
        target_words=pad_indices([each.words for _, each in rows]),
        units=pad_indices([each.listed for _, each in rows]),
        agrees=pad_indices([each.agrees for _, each in rows]).clamp(min=0),
        is_inside_longer=torch.tensor(
            [len(each.words) == 1 and (index, each.words[0]) in in_multiword for index, each in rows], dtype=torch.long
        ),
    )
