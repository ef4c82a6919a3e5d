"""Questions that ask for a part of the story, that build on another question, or that only a person can answer."""

import re
from collections.abc import Sequence

from fsr.types import Kind
from fsr.wording.choosing import COMMAND, STORY, asks_for_sorting, without_quotations

_FETCH = (
    rf"(?:\b(?:which|what)|{COMMAND}(?:find|copy|write|underline|circle|quote|give|highlight|identify|choose|select"
    r"|pick)(?: and \w+)?(?: down| out)?)"
)
_IN_STORY = rf"(?:in|from|of) (?:the |this )?(?:\w+ )?(?:{STORY}|line)"
_SHOWS = r"(?:show|tell|explain|describe|prove|suggest|support|give|state|say|help|mean|compare|let|reveal|mention)s?\b"
_WORD = re.compile(
    rf"{_FETCH} (?:(?:an?|the) (?:synonym|antonym)\b|(?:the |a |one |single |another ){{0,2}}"
    rf"(?:word|adjective|verb|adverb|noun)\b(?= {_IN_STORY}| (?:that |which )?(?:show|tell|suggest)s\b"
    r"| does the (?:author|writer|poet) use|.{0,200}\b(?:means?|meaning|synonym|antonym|opposite|same as|similar"
    r"|instead of)\b| for\b))",
    re.IGNORECASE | re.DOTALL,
)
_SENTENCE = re.compile(
    rf"{_FETCH} (?:the |a |one |whole |exact ){{0,2}}(?:sentence|line)\b"
    rf"(?= {_IN_STORY}|(?<!write a sentence)(?<!write one sentence) (?:(?:that|(?:in )?which|where|best)\b|{_SHOWS}))",
    re.IGNORECASE,
)
_PLACE = re.compile(
    r"\b(?:(?:which|what)|(?:number of|find|identify|name) the) (paragraph|stanza|verse)\b(?! \d)", re.IGNORECASE
)
_FOLLOWS_UP = re.compile(
    r"\b(?:to|in|from|for|of) part (?-i:A)\b|^\(?part b\b"
    r"|\b(?:(?:previous|preceding|(?<=to the )last|(?<=your )last) (?:question|answer)\b|(?:question|answer) above\b)"
    r"|\b(?:your|the) answer (?:to|for|in) (?:question \d|\d{1,3}\(?a\b)"
    r"|^how (?:do you know|can you tell)(?: this| that)?\?"
    r"|^(?:which|what|select|choose)\b(?:(?! and wh)[^.?]){1,120}"
    r"\b(?:supports?|evidence for) (?:your|this|that|the) (?:answer|choice)\b",
    re.IGNORECASE,
)
_PICTURE = re.compile(
    r"\b(?:look at|study|use|using|in|on|from|does|do|to|of) (?:the|this|these) "
    r"(picture|illustration|photo|map|diagram|chart|graph|drawing)(?:graph)?s?\b",
    re.IGNORECASE,
)
_WORDINGS: dict[Kind, str] = {
    "picture": (
        rf"{COMMAND}(?:draw(?! (?:an? |two )?(?:conclusion|inference|line|circle|ring)| on\b)|sketch|illustrate"
        r"|colou?r in) "
    ),
    "opinion": (
        rf"{COMMAND}(?:would you|have you ever|do you (?:agree|wish|believe|have|ever)|imagine (?:that )?you|pretend)\b"
        r"|\b(?:if you (?:were|could|had been)|your (?:own )?(?:opinion|favou?rite|life|experience)|reminds? you"
        r"|a time (?:\w+ ){0,5}you|what would you (?:do|have|say|ask|change)|how would you (?:feel|have|react)"
        r"|(?:made|makes?) you feel|(?:did|do|would) you (?:like|enjoy|prefer|rather|recommend|find (?:the )?most))\b"
    ),
    "long answer": (
        rf"{COMMAND}(?:summari[sz]e|retell|rewrite|continue the story|(?:write|compose|create|make up|give)"
        r" (?:an?|your|two|three)(?: [\w-]+){0,2}(?<! the)(?<! from)(?<! in)"
        r" (?:paragraphs?|essay|letter|poem|story|summary|entry|ending|report|review|speech))\b(?! number)"
    ),
}
_FOR_A_PERSON = {kind: re.compile(wording, re.IGNORECASE) for kind, wording in _WORDINGS.items()}


def unit_to_find(question: str) -> str | None:
    """Which of the story's units is to be pointed out: a word, a sentence, or a paragraph, stanza or verse."""
    question = without_quotations(question)
    if found := _PLACE.search(question):
        return found[1].lower()
    return "word" if _WORD.search(question) else "sentence" if _SENTENCE.search(question) else None


def follows_up(question: str) -> bool:
    """Whether it is about the answer to the question before it, as a Part B is."""
    return bool(_FOLLOWS_UP.search(without_quotations(question)))


def needs_a_person(question: str, story: str, options: Sequence[str]) -> Kind | None:
    """Why the model cannot answer it. A picture that the story itself speaks of is part of the text."""
    if asks_for_sorting(question, options):
        return "sorting"
    question = without_quotations(question)
    if (found := _PICTURE.search(question)) and found[1].lower() not in story.lower():
        return "picture"
    kinds = (kind for kind, pattern in _FOR_A_PERSON.items() if pattern.search(question))
    return None if options else next(kinds, None)
