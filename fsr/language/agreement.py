"""Whether an open answer means what its key does, as a teacher would mark it."""

import re
from collections.abc import Callable

# The mean log odds that each of the two answers entails the other, from which they agree.
ENTAILED = 1.5
HOLDS_KEY = 1.0  # added where the answer has all the words of the key
_NEGATIONS = frozenset(["no", "not", "never", "nothing", "nobody", "none"])
_ARTICLES = frozenset(["a", "an", "the"])

Entailment = Callable[[str, str], float]  # the log odds that the first text entails the second


def agrees_with(answer: str, key: str, question: str, entailment: Entailment | None = None) -> bool:
    """Without `entailment`, a paraphrase is not recognised."""
    given, wanted, asked = _lemmas(answer), _lemmas(key), set(_lemmas(question))
    if given == wanted:
        return True
    numbers = [{word for word in words if word[0].isdigit()} - asked for words in (given, wanted)]
    if all(numbers) and not numbers[1] <= numbers[0]:
        return False
    added = set(given) - set(wanted) - asked
    is_hedged = "or" in set(given) - set(wanted) or not added.isdisjoint(_NEGATIONS)
    holds_key = bool(wanted) and set(wanted) <= set(given) and not is_hedged
    if entailment is None:
        return holds_key
    first, second = (f"{question} {text.rstrip('. ')}." for text in (answer, key))
    return (entailment(first, second) + entailment(second, first)) / 2 + HOLDS_KEY * holds_key > ENTAILED


def _lemmas(text: str) -> list[str]:
    """In lower case, without articles or punctuation, and with numbers in digits."""
    from simplemma import lemmatize
    from text_to_num import alpha2digit

    plain = re.sub(r"n['\u2019]t\b", " not", alpha2digit(text.lower(), "en", threshold=0))
    plain = re.sub(r"(?<=\d),(?=\d{3})|[.:]00\b", "", plain)
    return [
        lemmatize(word, "en").lower() for word in re.findall(r"\d+(?:[.:]\d+)?|\w+", plain) if word not in _ARTICLES
    ]
