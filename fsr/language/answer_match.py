"""How closely an open answer matches its key, by SQuAD's measures."""

import re
import string
from collections import Counter
from collections.abc import Sequence

_PUNCTUATION = str.maketrans("", "", string.punctuation)


def answer_words(text: str) -> list[str]:
    """What SQuAD compares: lower case, without ASCII punctuation or articles."""
    return re.sub(r"\b(a|an|the)\b", " ", text.lower().translate(_PUNCTUATION)).split()


def word_f1(given: Sequence[str], expected: Sequence[str]) -> float:
    if not given or not expected:
        return float(len(given) == len(expected))
    return 2 * (Counter(given) & Counter(expected)).total() / (len(given) + len(expected))


def match_answer(answer: str | None, accepted: Sequence[str]) -> tuple[bool, float]:
    """Exact match and F1, against the closest accepted answer. With none accepted, only no answer is right."""
    given = answer_words(answer or "")
    keys = [words for text in accepted if (words := answer_words(text))] or [[]]
    return given in keys, max(word_f1(given, key) for key in keys)
