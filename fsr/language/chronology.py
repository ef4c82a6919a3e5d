"""When a story's events happen, where its tenses, clauses and dates say that it is not in the order told."""

from collections.abc import Sequence
from typing import NamedTuple

from fsr.language.tree import words_in
from fsr.layout import LINE
from fsr.types import Analysis, Word

_EARLIER = frozenset(["earlier", "ago", "previously", "yesterday"])
_PRESENT = frozenset(["now", "today"])
_SHIFTS = {"after": -1, "once": -1, "before": 1, "until": 1}  # of the clause that each opens
_CLAUSES = frozenset(["advcl", "ccomp", "relcl", "acl", "pcomp", "conj", "ROOT"])
_YEARS = range(1000, 2200)


class Timing(NamedTuple):
    """That of the clause in which a word stands."""

    is_flashback: bool
    shift: int  # -1 if it comes before the rest of its sentence, as in "after she left", and 1 if it comes later


def time_words(story: str, analysis: Analysis) -> list[Timing]:
    """One for each word. A flashback is a clause in the past perfect, or a paragraph that opens with "earlier"."""
    words = analysis.words
    shifts = {
        word.head if word.relation == "mark" else index: _SHIFTS[word.lemma]
        for index, word in enumerate(words)
        if word.lemma in _SHIFTS and word.relation in ("mark", "prep")
    }
    perfect = {word.head for word in words if word.text == "had" and word.relation == "aux"}
    timings: list[Timing] = []
    is_inside, end = False, 0
    for span in analysis.sentences:
        own = words_in(analysis, span)
        opening = {words[index].text.lower() for index in own[:4]}
        if not timings or not LINE.fullmatch(f".{story[end - 1 : span.start]}"):
            is_inside = bool(opening & _EARLIER)
        is_inside = is_inside and not opening & _PRESENT
        # With "by then" or "before", a past perfect is earlier only than the rest of its own sentence.
        is_relative = "by" in opening or any(index in shifts for index in own)
        for index in own:
            above = (index, *words[index].ancestors)
            clause = next((each for each in above if words[each].relation in _CLAUSES), None)
            shift = next((shifts[each] for each in above if each in shifts), 0)
            timings.append(Timing(is_inside or (clause in perfect and not is_relative), shift))
        end = words[own[-1]].end if own else span.end
    return timings


def find_year(sentence: Sequence[Word], analysis: Analysis) -> int | None:
    """The year in which its own event happens, which is not that of "a mill that was built in 1890"."""
    for word in sentence:
        if word.text.isdecimal() and len(word.text) == 4 and int(word.text) in _YEARS and word.head is not None:
            is_aside = any(analysis.words[each].relation in ("relcl", "acl", "appos") for each in word.ancestors)
            if analysis.words[word.head].lemma in ("in", "by") and not is_aside:
                return int(word.text)
    return None
