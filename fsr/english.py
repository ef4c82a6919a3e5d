"""What wording alone tells, without a model: whether a text is English, and which options a question implies."""

import re
from functools import cache
from typing import Any

from fsr.errors import InputError

_COMMON = re.compile(
    "the|and|that|with|his|her|they|she|you|it|wh(?:at|o|ere|en|y|ich)|how|did|does|were|had|this|from"
)
# Question words of French, Spanish, German, Italian, Portuguese and Dutch, which tell even in a very short text.
_FOREIGN = re.compile(
    "qui|qu|il|que|quel(?:le)?s?|quoi|o\u00f9|quand|pourquoi|combien|comment|est|qu\u00e9|qui\u00e9n|d\u00f3nde|cu\u00e1ndo|c\u00f3mo"
    "|cu\u00e1l|wer|wie|warum|wann|welche[rs]?|ist|cosa|perch\u00e9|quem|onde|qual|quando|waar|waarom"
)
ENOUGH_COMMON = 0.04
ENOUGH_LETTERS = 24
SAMPLE = 5_000
# Under these probabilities of English, a text is refused, and a question that has a foreign question word.
HOPELESS, UNLIKELY = 1e-3, 0.02

TRUE_OR_FALSE, YES_OR_NO = ("True", "False"), ("Yes", "No")
_ASKS_TRUTH = re.compile(r"\b(?:true ?(?:or|/) ?false|t ?/ ?f)\b", re.IGNORECASE)
_ASKS_YES = re.compile(
    r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will(?=.*\?)|would)(?:n't)? "
    r"(?!you\b)(?!.*(?:\b(?:or|wh(?:at|o|y|ere|ich)|how)\b|__))[^?]*\??",
    re.IGNORECASE,
)


def check_english(text: str, name: str) -> None:
    """Refuse text that plainly isn't English. Most English passes on its commonest words, without the identifier."""
    sample = text.strip()[:SAMPLE]
    words = re.findall(r"[^\W\d_]+", sample.lower())
    is_latin = 2 * sum(letter < "\u0250" for word in words for letter in word) >= sum(map(len, words))
    if sum(bool(_COMMON.fullmatch(word)) for word in words) >= ENOUGH_COMMON * len(words) and is_latin:
        return
    is_long = sum(map(len, words)) >= ENOUGH_LETTERS
    doubt = UNLIKELY if sample.endswith("?") and any(map(_FOREIGN.fullmatch, words)) else HOPELESS if is_long else 0
    if not is_latin or (doubt and dict(_identifier().rank(sample))["en"] < doubt):
        raise InputError(f"{name} does not seem to be in English, the only language that the models know.")


def implied_options(question: str) -> tuple[str, ...]:
    """Those of a true-or-false or yes-or-no question, which people leave out."""
    if _ASKS_TRUTH.search(question):
        return TRUE_OR_FALSE
    return YES_OR_NO if _ASKS_YES.fullmatch(" ".join(question.split())) else ()


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
