"""Words, sentences and dependency trees, from spaCy."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from fsr.language.sentences import find_sentence_starts, is_punctuated
from fsr.language.spacy_model import load_spacy_model
from fsr.nn.loading import collector_paused
from fsr.types import Span, Word

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# spaCy's tokenizer takes quadratic time on a long run of punctuation, so no run reaches it whole.
_RUN = re.compile(r"\S{1,100}")


@cache
@collector_paused()
def load_pipeline() -> Language:
    return load_spacy_model(exclude=["ner", "senter"])


def parse_syntax(texts: Iterable[str]) -> Iterator[tuple[tuple[Word, ...], tuple[Span, ...]]]:
    """The words and sentences of each text."""
    pipeline = load_pipeline()
    tokenised = (_tokenise(pipeline, text) for text in texts)
    for document, spans in pipeline.pipe(tokenised, as_tuples=True, batch_size=64):
        heads = [None if token.head.i == token.i else token.head.i for token in document]
        words = tuple(
            Word(token.text, span.start, span.end, token.lemma_.lower(), token.pos_, head, token.dep_, ancestors)
            for token, span, head, ancestors in zip(document, spans, heads, find_ancestors(heads), strict=True)
        )
        yield words, tuple(Span(spans[each.start].start, spans[each.end - 1].end) for each in document.sents)


def find_ancestors(heads: Sequence[int | None]) -> Iterator[tuple[int, ...]]:
    for head in heads:
        chain = []
        while head is not None:
            chain.append(head)
            head = heads[head]
        yield tuple(chain)


def _tokenise(pipeline: Language, text: str) -> tuple[Doc, list[Span]]:
    """White space is no word, so hard-wrapped lines parse like unwrapped ones.

    The parser keeps to our sentence boundaries, and adds its own only in text that lacks punctuation.
    """
    from spacy.tokens import Doc

    spans: list[Span] = []
    opens_sentence: list[bool | int | None] = []
    for start, end in pairwise([*find_sentence_starts(text), len(text)]):
        own = [
            Span(run.start() + token.idx, run.start() + token.idx + len(token))
            for run in _RUN.finditer(text, start, end)
            for token in pipeline.tokenizer(run.group())
        ]
        spans += own
        opens_sentence += [True, *[False if is_punctuated(text[start:end]) else None] * (len(own) - 1)]
    document = Doc(
        pipeline.vocab,
        words=[text[span.start : span.end] for span in spans],
        spaces=[*(span.end < following.start for span, following in pairwise(spans)), False],
        sent_starts=opens_sentence,
    )
    return document, spans
