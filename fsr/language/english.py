"""Refuse text that plainly isn't English, which the models would answer with confident nonsense."""

import re
from functools import cache
from typing import Any

from fsr.errors import InputError

_COMMON = re.compile(
    "the|and|that|with|his|her|they|she|you|it|wh(?:at|o|ere|en|y|ich)|how|did|does|were|had|this|from"
)
ENOUGH_COMMON = 0.04
ENOUGH_LETTERS = 24
SAMPLE = 5_000
# Under this probability of English, and no other, a text is refused.
HOPELESS = 1e-3


def check_english(text: str, name: str) -> None:
    """Nearly all English passes on its commonest words, and never waits for the identifier to load."""
    sample = text.strip()[:SAMPLE]
    words = re.findall(r"[^\W\d_]+", sample.lower())
    is_latin = 2 * sum(letter < "\u0250" for word in words for letter in word) >= sum(map(len, words))
    if sum(bool(_COMMON.fullmatch(word)) for word in words) >= ENOUGH_COMMON * len(words) and is_latin:
        return
    if not is_latin or (sum(map(len, words)) >= ENOUGH_LETTERS and dict(_identifier().rank(sample))["en"] < HOPELESS):
        raise InputError(f"{name} does not seem to be in English, the only language that the models know.")


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
