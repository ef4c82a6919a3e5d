"""What the key of an open question accepts. It may also say that the story has no answer, or that any will do."""

import re
from collections.abc import Sequence
from dataclasses import replace

from fsr.english import YES_OR_NO
from fsr.types import Item

SAMPLE = r"(?:sample|example|possible) (?:student )?(?:answer|response)s?"
VARIES = r"(?:(?:student|pupil)s?'?s? )?(?:answer|response|opinion)s? (?:(?:will|may|can|might|could) )?var(?:y|ies)\b"
ANY_WILL_DO = (
    r"(?:(?:accept|allow|credit) )?(?:any|all) (?:other )?(?:\w+,? (?:and |or )?){0,2}(?:answer|response)s?\b"
    r"|(?:accept|allow|credit) (?:any|all|reasonable)(?:thing)?\b(?! (?:one |two |three )?of\b)"
)
_ANY_ANSWER = re.compile(
    rf"[(\[]?(?:{SAMPLE}\b|{ANY_WILL_DO}|(?:(?:the )?(?:student|pupil|child|children|learner)s?'?s? |your )?"
    r"(?:own|personal|individual) (?:answer|response|opinion|idea|work)s?\b|no (?:single |one )?(?:right|correct) "
    r"(?:or wrong )?answer|(?:open[ -]ended|open (?:answer|response)|free response|various answers|varies|will vary"
    r"|teacher(?:'s)? (?:to )?(?:check|judge?ment|discretion)|see (?:the )?rubric)(?: question| answer| response)?"
    r"(?:$|[.:;,)\]]| [-(\u2013\u2014]))",
    re.IGNORECASE,
)
_VARIES = re.compile(rf"\b{VARIES}", re.IGNORECASE)
_NO_ANSWER = re.compile(
    r"\(?(?:no answer|unanswerable|not (?:stated|given|mentioned)(?: in the (?:story|text|passage))?"
    r"|(?:the (?:story|text|passage) |it )?does(?:n't| not) say)\)?\.?",
    re.IGNORECASE,
)
_ALTERNATIVE = re.compile(r" / | \| | OR |[(\[;] ?(?i:(?:also )?(?:accept|allow)\b:?|or\b)")
_REFERENCE = re.compile(r"[(\[](?:see )?(?:para|line|page|p\.|stanza|\d{1,2} (?:mark|point))[^()\[\]]{0,30}[)\]]")


def is_no_key(key: str) -> bool:
    """Whether it leaves the answer to the marker, as "Answers will vary" and a sample answer do."""
    key = _straight(key)
    return bool(_ANY_ANSWER.match(key) or _VARIES.search(key))


def accepted_answers(key: str) -> tuple[str, ...] | None:
    """A worksheet's key may give several, as in "twelve / 12" and "a ladder (accept: steps)"."""
    if is_no_key(key):
        return None
    parts = (part.strip() for part in _ALTERNATIVE.split(_REFERENCE.sub("", key)))
    return listed_answers([part if "(" in part else part.rstrip(")]") for part in parts if part.strip(")]")] or [key])


def listed_answers(texts: Sequence[str]) -> tuple[str, ...] | None:
    """Empty where the story has no answer, and None where the texts are no key."""
    if all(map(_is_not_stated, texts)):
        return ()
    return tuple(text for text in texts if not is_no_key(text)) or None


def without_right_option(item: Item, key: str) -> Item | None:
    """The item under a key that rightly names none of its options. None for any other key."""
    if _is_not_stated(key) and tuple(map(str.capitalize, item.question.options)) == YES_OR_NO:
        return replace(item, question=replace(item.question, options=()), letters=(), answers=())
    return item if is_no_key(key) else None


def _is_not_stated(key: str) -> bool:
    return _NO_ANSWER.fullmatch(_straight(key)) is not None


def _straight(text: str) -> str:
    return text.strip().replace("\u2019", "'")
