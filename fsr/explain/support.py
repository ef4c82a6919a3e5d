"""The story's words that state an option: where its own words stand, or else a paraphrase that the span head finds."""

from collections.abc import Sequence
from itertools import groupby

import numpy
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from torch import Tensor

from fsr.explain.span_tables import overlapping
from fsr.language.questions import is_negative, is_verdict
from fsr.types import Analysis, Span, Word

MAX_WORDS = 30
CONTENT = frozenset(["NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM"])
MINOR_WEIGHT = 0.2  # of a function word, or one that the question has too, against 1 for any other
# A span scores the log probability that its likeliest word is in the answer,
# plus this times its weighted F1 with the option.
WORDING_WEIGHT = 16.0
CLOSE_QUOTE, LOOSE_QUOTE = 0.7, 0.5  # by that F1
ENOUGH_PROBABLE = 0.5  # the probability from which the span head's answer is taken as a paraphrase
_DANGLING = frozenset(["det", "poss", "punct", "cc", "prep", "mark", "aux", "nsubj"])
LEAST_PROBABLE = 1e-6

Table = NDArray[numpy.float64]  # (first word, length - 1)


def find_supports(
    analyses: Sequence[Analysis], probabilities: Sequence[Tensor | None]
) -> list[tuple[Span, ...] | None]:
    """For each option its support, which is empty if the story has none. It is None where none is to be expected, as
    for "False", or for the odd one out of a question with NOT.

    `analyses` are of the story, the question and each option. `probabilities` has the span head's table for each
    window, or None without such a head.
    """
    story, question, *options = analyses
    if not options:
        return []
    if is_negative(" ".join(word.text for word in question.words)) or all(map(is_verdict, options)):
        return [None] * len(options)
    spans = _Spans(story, question)
    overlaps = [spans.overlap(option.words) for option in options]
    supports: list[tuple[Span, ...] | None] = []
    for place, option in enumerate(options):
        given = probabilities[place % len(probabilities)]
        table = numpy.zeros_like(overlaps[place]) if given is None else given[:, :MAX_WORDS].numpy()
        rivals = overlaps[:place] + overlaps[place + 1 :]
        whole = spans.find(overlaps[place], rivals, table)
        parts = [spans.quote(spans.overlap(part), table) for part in _split_list(option.words)]
        found = sorted({spans.locate(part) for part in parts if part is not None}, key=lambda span: span.start)
        located = None if whole is None else spans.locate(whole)
        if parts and None not in parts and not (located and all(_holds(located, part) for part in found)):
            supports.append(tuple(found))
        else:
            supports.append((located,) if located else ())
    return supports


class _Spans:
    """All of a story's spans of up to MAX_WORDS within a sentence, as tables by first word and length."""

    def __init__(self, story: Analysis, question: Analysis) -> None:
        self._words, self._asked = story.words, {word.lemma for word in question.words}
        self._forms = numpy.array([[word.lemma, word.text.lower()] for word in story.words])
        self._weights = numpy.array([self._weigh(word) for word in story.words])
        starts = numpy.isin([word.start for word in story.words], [each.start for each in story.sentences])
        self._lasts = numpy.arange(len(starts))[:, None] + numpy.arange(MAX_WORDS)
        self._is_whole = (_sums(starts) == starts[:, None]) & (self._lasts < len(starts))

    def overlap(self, option: Sequence[Word]) -> Table:
        """Each span's F1 with the option, on weighted words."""
        shared, total = numpy.zeros(self._is_whole.shape), 0.0
        for word in option:
            if weight := self._weigh(word):
                total += weight
                matches = ((self._forms == word.lemma) | (self._forms == word.text.lower())).any(axis=1)
                shared += weight * (_sums(matches) > 0) if matches.any() else 0
        size = numpy.maximum(_sums(self._weights), shared)
        return 2 * shared / numpy.maximum(size + total, 1e-9) * self._is_whole

    def find(self, overlap: Table, rivals: Sequence[Table], probabilities: Table) -> int | None:
        """A close quotation, else the span head's answer if it is sure, else a loose quotation. The last two must not
        be more like another option. Spans are given as flat indices into a table.
        """
        quoted = self.quote(overlap, probabilities)
        if quoted is not None and overlap.flat[quoted] >= CLOSE_QUOTE:
            return quoted
        answer = int((probabilities * self._is_whole).argmax())
        is_sure = probabilities[overlapping(overlap.shape, answer)].sum() >= ENOUGH_PROBABLE
        for place in (answer if is_sure else None, quoted):
            if place is not None:
                near = overlapping(overlap.shape, place)
                if all(rival[near].max() <= max(overlap[near].max(), LOOSE_QUOTE) for rival in rivals):
                    return place
        return None

    def quote(self, overlap: Table, probabilities: Table) -> int | None:
        """Of the places that have the option's words, the one that best answers the question."""
        if overlap.max() < LOOSE_QUOTE:
            return None
        reaching = probabilities[:, ::-1].cumsum(axis=1)[:, ::-1]  # that the answer starts there, and gets this far
        in_answer = numpy.bincount(self._lasts.ravel(), reaching.ravel())[: len(reaching)]
        pointed = numpy.maximum.accumulate(_windows(in_answer * self._weights), axis=1)
        scores = WORDING_WEIGHT * overlap + numpy.log(pointed + LEAST_PROBABLE) - 1e-3 * numpy.arange(MAX_WORDS)
        return int(numpy.where(overlap >= LOOSE_QUOTE, scores, -numpy.inf).argmax())

    def locate(self, place: int) -> Span:
        """Its offsets, without minor words that dangle at its end."""
        first, last = place // MAX_WORDS, int(self._lasts.flat[place])
        while last > first and self._words[last].relation in _DANGLING and self._weights[last] < 1:
            last -= 1
        return Span(self._words[first].start, self._words[last].end)

    def _weigh(self, word: Word) -> float:
        if not any(map(str.isalnum, word.text)):
            return 0.0
        return 1.0 if word.part_of_speech in CONTENT and word.lemma not in self._asked else MINOR_WEIGHT


def _windows(values: NDArray[numpy.generic]) -> Table:
    """(first word, length - 1): the value of each span's last word."""
    return sliding_window_view(numpy.pad(values.astype(float), (0, MAX_WORDS - 1)), MAX_WORDS)


def _sums(values: NDArray[numpy.generic]) -> Table:
    return _windows(values).cumsum(axis=1)


def _split_list(option: Sequence[Word]) -> list[list[Word]]:
    """The items of an option such as "figs, jam and pears", which the story may state apart; else nothing."""
    runs = groupby(option, key=lambda word: word.text in (",", "and"))
    items = [list(words) for is_separator, words in runs if not is_separator]
    return items if len(items) > 1 and any(word.text == "and" for word in option) else []


def _holds(outer: Span, inner: Span) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end
