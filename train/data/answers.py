"""Where an open question's answer stands in its story."""

import re
from collections import Counter

from fsr.language.answer_match import answer_words
from fsr.language.questions import is_negative
from fsr.types import Item, Span

# A reworded answer is taught as the span that is most like it, if their F1 is at least this.
CLOSE_ENOUGH = 0.5


def locate_answer(item: Item) -> tuple[Span | None, float]:
    """The span with the best F1 against the first answer, and that F1. The question's words break a tie."""
    assert item.answers
    answer, start = item.answers[0], item.answer_start
    if start is not None and item.story[start : start + len(answer)] == answer:
        return Span(start, start + len(answer)), 1.0
    expected, asked = Counter(answer_words(answer)), set(answer_words(item.question.text))
    words = [(word, run) for run in re.finditer(r"\w(?:\S*\w)?", item.story) for word in answer_words(run[0])]
    best: tuple[float, int, int, int] = (0.0, 0, 0, 0)
    for first in (index for index, (word, _) in enumerate(words) if word in expected):
        left, shared = expected.copy(), 0
        nearby = len(asked & {word for word, _ in words[max(0, first - 12) : first + 12]})
        for last in range(first, min(first + 2 * expected.total() + 3, len(words))):
            if left[words[last][0]] > 0:
                left[words[last][0]] -= 1
                shared += 1
                best = max(best, (2 * shared / (last - first + 1 + expected.total()), nearby, -first, last))
    f1, _, first, last = best
    if f1 < CLOSE_ENOUGH:
        return None, f1
    start = words[-first][1].start()
    article = re.search(r"\b(?:an?|the)\s+$", item.story[max(0, start - 6) : start], re.IGNORECASE)
    return Span(start - len(article[0]) if article else start, words[last][1].end()), f1


def locate_option(item: Item) -> Span | None:
    """The right option's words, if the story has them in just one place."""
    places = find_key(item)
    return places[0] if len(places) == 1 else None


def find_key(item: Item) -> list[Span]:
    """Every place where the story has the key's words, unless the question asks what is not so, or only yes or no."""
    options = item.question.options
    if options and (item.key is None or is_negative(item.question.text) or len(options) < 3):
        return []
    if not (words := answer_words(options[item.key or 0] if options else next(iter(item.answers or ()), ""))):
        return []
    pattern = r"\b" + r"\W+(?:(?:an?|the)\s+)?".join(map(re.escape, words)) + r"\b"
    return [Span(*found.span()) for found in re.finditer(pattern, item.story, re.IGNORECASE)]
