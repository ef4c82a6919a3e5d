"""The parts of a story that a question names: "paragraph 3", "lines 4-9", "the last stanza"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_CARDINALS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()  # noqa: SIM905
_FROM_END = {"last": -1, "final": -1, "closing": -1, "concluding": -1, "penultimate": -2}
_PLACES = {word: place for words in (_CARDINALS, _ORDINALS) for place, word in enumerate(words, start=1)}
_PLACES |= _FROM_END | {"opening": 1}
_UNITS = {"para": "paragraph", "stanza": "paragraph", "verse": "paragraph", "¶": "paragraph", "text": "passage"}

_UNIT = r"(?P<unit>para(?:graph)?|stanza|verse|line|sentence|passage|text|¶)s?"
_NAME = rf"(?:\d{{1,4}}|{'|'.join(_CARDINALS)}|(?-i:[A-H]))\b"
_ORDINAL = rf"(?:\d{{1,2}}(?:st|nd|rd|th)|{'|'.join([*_ORDINALS, *_FROM_END, 'opening'])})"
_JOIN = r"(?: ?[-\u2013\u2014,&] ?|,? (?:and|to|through) )"
_TEXT = r"(?:story|passage|text|article|poem|tale|selection|extract|paragraph|stanza|verse)"
# "The first line of defence" is no part of the story.
_OWNER = rf"(?: (?:of|in) (?:the|this) {_TEXT}\b|(?! of (?!(?:the \w+ )?{_TEXT})))"
_FORMS = [
    re.compile(pattern + _OWNER, re.IGNORECASE)
    for pattern in (
        rf"(?<!\w){_UNIT}\.? ?#?(?<![a-z])(?P<names>{_NAME}(?:{_JOIN}{_NAME}){{0,8}})",
        rf"\b(?:the )?(?P<back>(?:second|next)[ -]to[ -])?(?P<names>{_ORDINAL}(?:{_JOIN}{_ORDINAL})?)"
        rf"(?: (?P<count>[2-9]|{'|'.join(_CARDINALS[1:])}))? {_UNIT}\b",
    )
]


class Reference(NamedTuple):
    """`names` are as printed, or count from the end if negative. `start` and `end` are offsets in the question."""

    unit: str  # "passage", "paragraph", "line" or "sentence"
    names: Sequence[str]
    start: int
    end: int


def find_references(text: str) -> list[Reference]:
    return sorted((each for form in _FORMS for each in _read(form, text)), key=lambda each: each.start)


def _read(form: re.Pattern[str], text: str) -> Iterator[Reference]:
    for found in form.finditer(text):
        fields = found.groupdict()
        names = [_name(word) for word in re.split(_JOIN, found["names"], flags=re.IGNORECASE) if word]
        if fields.get("back"):
            names = ["-2"]
        if count := fields.get("count"):
            names.append(f"-{_name(count)}" if names[0].startswith("-") else _name(count))
        unit = found["unit"].lower()
        yield Reference(_UNITS.get(unit, unit), names, *found.span())


def _name(word: str) -> str:
    return str(_PLACES.get(word.lower(), word.rstrip("stndrh")))
