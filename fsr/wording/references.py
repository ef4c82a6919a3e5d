"""The parts of a story that a question names: "paragraph 3", "lines 4-9", "the last stanza"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fsr.wording.choosing import STORY

_CARDINALS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()  # noqa: SIM905
_FROM_END = {"last": -1, "final": -1, "closing": -1, "concluding": -1, "penultimate": -2}
_PLACES = {word: place for words in (_CARDINALS, _ORDINALS) for place, word in enumerate(words, start=1)}
_PLACES |= _FROM_END | {"opening": 1}
_ROMANS = {name: place for place, name in enumerate("I II III IV V VI VII VIII IX X".split(), start=1)}  # noqa: SIM905
_UNITS = {"para": "paragraph", "stanza": "paragraph", "verse": "paragraph", "¶": "paragraph", "text": "passage"}

_UNIT = r"(?P<unit>para(?:graph)?|stanza|verse|line|sentence|passage|text(?! message)|¶)(?P<plural>s)?"
_ORDINAL = rf"(?:\d{{1,2}}(?:st|nd|rd|th)|{'|'.join([*_ORDINALS, *_FROM_END, 'opening'])})"
_RANGE = r"(?: ?[-\u2013\u2014&] ?| (?:and|to|through) )"
_JOIN = rf"(?:,?{_RANGE}|, ?)"
_JOINS = re.compile(_JOIN, re.IGNORECASE)
# The names in a list are of one kind, and only a plural has commas: "In paragraph 3, two boys" names one paragraph.
_NAMES = "|".join(
    rf"{name}\b(?:(?(plural){_JOIN}|{_RANGE}){name}\b){{0,8}}"
    for name in (r"\d{1,4}", f"(?:{'|'.join(_CARDINALS)})", "(?-i:[A-H])", f"(?-i:{'|'.join(_ROMANS)})")
)
# "In the passage two boys meet" and "the first line of defence" name no part of the story.
_NO_NAME = rf"(?!(?:(?<=the )|(?<=this ))(?:passage|text|\w+ (?:{'|'.join(_CARDINALS)})\b))"
_OWNER = (
    rf"(?: (?:of|in) (?:the|this) (?:whole )?{STORY}\b(?! \d)"
    rf"|(?!(?<=line) of (?!(?:the \w+ )?{STORY}|the (?:letter|play|song)|[\"'\u201c\u2018]|(?-i:[A-Z]))))"
)
_FORMS = [
    re.compile(pattern + _OWNER, re.IGNORECASE)
    for pattern in (
        rf"(?<!\w){_NO_NAME}{_UNIT}(?:(?<=para)\.|(?<=paras)\.)? ?#?(?<![a-z])(?P<names>{_NAMES})(?! times\b)",
        rf"\b(?:the )?(?P<back>(?:second|next)[ -](?:to[ -])?(?=last))?"
        rf"(?P<names>{_ORDINAL}(?:{_JOIN}{_ORDINAL}){{0,3}})"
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
        names = [_name(word) for word in _JOINS.split(found["names"]) if word]
        if fields.get("back"):
            names = ["-2"]
        if count := fields.get("count"):
            names.append(f"-{_name(count)}" if names[0].startswith("-") else _name(count))
        unit = found["unit"].lower()
        yield Reference(_UNITS.get(unit, unit), names, *found.span())


def _name(word: str) -> str:
    return str(_ROMANS.get(word) or _PLACES.get(word.lower()) or word.rstrip("stndrh"))
