"""What kind of answer a question's wording calls for."""

import re

from fsr.english import TRUE_OR_FALSE, YES_OR_NO
from fsr.types import Analysis

QUESTION_WORDS = frozenset(["who", "whom", "whose", "what", "which", "where", "when", "why", "how"])
# Each kind's answers have a shape of their own. A checkpoint's weights depend on this order.
_KINDS = [
    re.compile(pattern)
    for pattern in (
        r"what (?:\S+ )?happen",
        r"what (?:do|will|would|be|have) (?:\S+ ){1,6}?do\b",
        r"what (?:year|day|month|time|date)",
        r"how (?:many|much|long|old|far)",
        r"how (?:\S+ ){1,8}?feel",
        r"what|which",
        r"who",
        r"where",
        r"when",
        r"why",
        r"how",
    )
]
QUESTION_KINDS = len(_KINDS) + 2


def find_question_word(question: Analysis) -> int | None:
    """The index of the first word such as "who" or "why"."""
    return next((index for index, word in enumerate(question.words) if word.text.lower() in QUESTION_WORDS), None)


def classify_question(question: Analysis, *, has_options: bool) -> int:
    """A number under QUESTION_KINDS, by its lemmas from the question word on. All with options are of one kind."""
    first = find_question_word(question)
    wording = "" if first is None else " ".join(word.lemma for word in question.words[first:])
    found = next((place for place, kind in enumerate(_KINDS) if kind.match(wording)), len(_KINDS))
    return len(_KINDS) + 1 if has_options else found


def is_negative(question: str) -> bool:
    """Whether it asks for the one option that the story does not bear out."""
    asks_for_one = re.match(r"wh(?:at|ich|o|ere)\b|all\b", question, re.IGNORECASE)
    return bool(asks_for_one and re.search(r"\b(?:not|except|false)\b|n't\b", question, re.IGNORECASE))


def is_verdict(option: Analysis) -> bool:
    """Whether an option only affirms or denies: "True", "No"."""
    return "".join(word.text for word in option.words).rstrip(".").capitalize() in (*TRUE_OR_FALSE, *YES_OR_NO)
