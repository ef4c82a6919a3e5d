"""Questions that ask for a part of the story, that build on another question, or that only a person can answer."""

import re

from fsr.types import Kind
from fsr.wording.choosing import COMMAND

_FETCH = (
    rf"(?:\b(?:which|what)|{COMMAND}(?:find|copy|write|underline|circle|quote|give|highlight|identify|choose|select)"
    r"(?: and \w+| down| out)?)"
)
_WORD = re.compile(
    rf"{_FETCH} (?:(?:an?|the) (?:synonym|antonym)\b|(?:the |a |one |single )*word\b"
    r"(?=.*\b(?:means?|meaning|synonym|antonym|opposite|same as|similar|instead of)\b))",
    re.IGNORECASE | re.DOTALL,
)
_SENTENCE = re.compile(
    rf"{_FETCH} (?:the |a |one |whole |exact )*(?:sentence|line)\b"
    r"(?= (?:in|from|of) (?:the |this )?(?:\w+ )?(?:story|passage|text|article|poem|paragraph|stanza|verse)"
    r"| (?:that|which|where|best|(?:show|tell|explain|describe|prove|suggest|support|give|state|say|help|mean)s?)\b"
    r"| (?:compare|let|reveal|mention)s\b)",
    re.IGNORECASE,
)
_PLACE = re.compile(
    r"\b(?:(?:which|what)|(?:number of|find|identify|name) the) (paragraph|stanza|verse)\b(?! \d)", re.IGNORECASE
)
_FOLLOWS_UP = re.compile(
    r"(?<!^)\bpart (?-i:A)\b|^part b\b|\b(?:previous question|question above)\b"
    r"|^(?:which|what|select|choose)\b[^.?]{1,120}\b(?:supports?|evidence for) (?:your|this|that) (?:answer|choice)\b",
    re.IGNORECASE,
)
_PICTURE = re.compile(
    r"\b(?:look at|use|in|on|from|does|do|to) (?:the|this) (picture|illustration|photo|map|diagram|chart|graph)",
    re.IGNORECASE,
)
_FOR_A_PERSON: dict[Kind, str] = {
    "picture": rf"{COMMAND}(?:draw(?! an? (?:conclusion|inference))|sketch|illustrate|colou?r in) ",
    "opinion": (
        rf"{COMMAND}(?:would you|have you ever|do you (?:agree|wish|believe)|imagine (?:that )?you|pretend)\b"
        r"|\b(?:if you (?:were|could|had been)|your (?:own )?(?:opinion|favou?rite|life|experience)|reminds? you"
        r"|a time (?:\w+ ){0,5}you|what would you (?:do|have|say|ask|change)|how would you (?:feel|have)"
        r"|(?:did|do|would) you (?:like|enjoy|prefer|rather|find (?:the )?most))\b"
    ),
    "long answer": (
        rf"{COMMAND}(?:summari[sz]e|retell|rewrite|(?:write|compose|create|make up|give) (?:an?|your|two|three)"
        r"(?: [\w-]+){0,2} (?:paragraphs?|essay|letter|poem|story|summary|entry|ending|report|review|speech))\b"
    ),
}


def unit_to_find(question: str) -> str | None:
    """Which of the story's units is to be pointed out: a word, a sentence, or a paragraph, stanza or verse."""
    if found := _PLACE.search(question):
        return found[1].lower()
    return "word" if _WORD.search(question) else "sentence" if _SENTENCE.search(question) else None


def follows_up(question: str) -> bool:
    """Whether it is about the answer to the question before it, as a Part B is."""
    return bool(_FOLLOWS_UP.search(question.strip()))


def needs_a_person(question: str, story: str, *, has_options: bool) -> Kind | None:
    """Why no model of text can answer it. A picture that the story itself speaks of is part of the text."""
    if (found := _PICTURE.search(question)) and found[1].lower() not in story.lower():
        return "picture"
    kinds = (kind for kind, pattern in _FOR_A_PERSON.items() if re.search(pattern, question, re.IGNORECASE))
    return None if has_options else next(kinds, None)
