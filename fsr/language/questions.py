"""What kind of answer a question's wording calls for."""

import re

from fsr.english import TRUE_OR_FALSE, YES_OR_NO
from fsr.types import Analysis


def is_negative(question: str) -> bool:
    """Whether it asks for the one option that the story does not bear out."""
    asks_for_one = re.match(r"wh(?:at|ich|o|ere)\b|all\b", question, re.IGNORECASE)
    return bool(asks_for_one and re.search(r"\b(?:not|except|false)\b|n't\b", question, re.IGNORECASE))


def is_verdict(option: Analysis) -> bool:
    """Whether an option only affirms or denies: "True", "No"."""
    return "".join(word.text for word in option.words).rstrip(".").capitalize() in (*TRUE_OR_FALSE, *YES_OR_NO)
