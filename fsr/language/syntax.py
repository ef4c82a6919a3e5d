"""Words, sentences and dependency trees, from spaCy."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from fsr.language.spacy_model import find_spacy_model
from fsr.types import Span, Word

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_BLANK_LINE = re.compile(r"\n\s*\n|\r\s*\r|\u2029")
# spaCy's tokenizer takes quadratic time on a long run of punctuation, so no run reaches it whole.
_RUN = re.compile(r"\S{1,100}")


@cache
def load_pipeline() -> Language:
    import spacy  # here, so that training from cached annotations needs no spaCy

    return spacy.load(find_spacy_model(), exclude=["ner", "senter"])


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
    """White space is no word, so hard-wrapped lines parse like unwrapped ones. A blank line ends a sentence."""
    from spacy.tokens import Doc

    spans = [
        Span(run.start() + token.idx, run.start() + token.idx + len(token))
        for run in _RUN.finditer(text)
        for token in pipeline.tokenizer(run.group())
    ]
    gaps = [text[span.end : following.start] for span, following in pairwise(spans)]
    document = Doc(
        pipeline.vocab,
        words=[text[span.start : span.end] for span in spans],
        spaces=[*map(bool, gaps), False],
        sent_starts=[True, *(True if _BLANK_LINE.search(gap) else None for gap in gaps)],
    )
    return document, spans
