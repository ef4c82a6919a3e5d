"""What a single line of a worksheet can be."""

import re
from typing import NamedTuple


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_FIELD = r"(?:(?:student|pupil|first|last|full|your)(?:'s)? )?(?:name|date|class|period|grade|score|teacher|total)"
_KIND = (
    r"(?:multiple[ -]choice|short[ -]answer|open(?:[ -]ended)?|true ?(?:or|/) ?false|yes ?(?:or|/) ?no|matching"
    r"|fill[ -]in[ -]the[ -](?:blank|gap)s?|vocabulary)"
)

EMPTY = re.compile(r"[\s_.\-=*~\u2026\u2013\u2014]*")
FURNITURE = _pattern(rf"{_FIELD} ?(?::|_{{2}}|\.{{3}}).{{0,120}}|page \d+(?: of \d+)?|(?:\u00a9|copyright ).*")
# These only ever stand before questions.
QUESTIONS_HEADING = _pattern(
    rf"(?:(?:part|section|exercise) \w{{1,4}}\W*|(?:[a-j]|[ivx]+)[.)] )?"
    rf"(?:(?:(?:reading|comprehension|review|discussion) )*(?:questions|quiz)(?: \d+ ?\W ?\d+)?"
    rf"|{_KIND}(?: questions)?)[:.?]?"
)
HEADING = _pattern(
    r"(?:part|section|exercise|passage|story|text) (?:\d{1,3}|[a-j]|[ivx]+)(?: ?[:.\-\u2013\u2014].{0,80})?"
    r"|(?:the )?(?:story|passage|text|reading(?: comprehension| passage)?(?: worksheet)?):?"
)
STORY_HEADING = _pattern(r"(?:passage|story|text) \d+\b.*")
INSTRUCTION = _pattern(
    r"(?:directions|instructions) ?:.*"
    r"|(?:now,? |please )?(?:read|answer|circle|choose|tick|select|underline|mark|write|fill in|complete|use)\b"
    r"(?: (?:\w+ ){0,3}?(?:story|passage|text|questions?|answers?|letter|option|sentences|blanks|gaps)"
    r"| t(?:rue)? (?:or|for|if))\b[^?]{0,150}"
)
KEY_HEADING = _pattern(
    r"(?:teacher'?s? )?(?:answer key|answers|key|solutions|mark scheme)(?: ?[:\-\u2013] ?(?P<rest>.*))?"
)
KEY = _pattern(r"(?:correct(?: answer)?|answer|ans\.?|key) ?[:=] ?(?P<answer>.*)")
KEY_AT_END = _pattern(r"[\s(\[](?:correct answer|answer|ans) ?[:=] ?(?P<answer>[^\n]*?)[)\]]?$")
NUMBER = _pattern(
    r"(?:_{2,} ?|\( *\) ?)?(?:(?:question|q)\.? ?(?P<named>\d{1,3})\b ?[.):\-]?|(?:question|q) ?:"
    r"|\(?(?P<bare>\d{1,3})(?P<mark>\.\)|[):](?!\d)|\.(?!\d)| [-\u2013] ))\s*"
)
_STAR = r"[*\u2713\u2714]"
BULLET = re.compile(
    r"(?:[-*+] )?\[(?P<tick>[ xX])\]\s*|\( ?\)\s*|[-*+\u2013]\s+"
    r"|[\u2022\u25e6\u25cb\u25ef\u25cf\u25a1\u25aa\u2610\uf0b7\u00b7]\s*"
)
_LETTER = re.compile(
    rf"(?:(?<=\s)|^)(?P<star>{_STAR} ?)?(?P<open>[(\[])?(?P<letter>[a-jA-J])"
    r"(?P<close>\.\)|[)\]]|[.:](?![a-zA-Z]\.))\s*(?=\S)"
)
STARRED = _pattern(rf"^{_STAR}\s*|\s*(?:{_STAR}|[(\[]correct(?: answer)?[)\]])$")

BLANK = re.compile(r"_{2,}|(?<!\S)_(?!\S)|\.{4,}|\u2026{2,}")
ASKING = _pattern(r"(?:wh(?:at|o|om|ose|ere|en|y|ich)|how|is|are|was|were|do|does|did|can|could|true or false)\b")
TELLING = _pattern(r"(?:name|list|give|explain|describe|find|identify|state|tell|say|write|use|support|copy)\b")
MARKS = _pattern(r"\s*(?:[(\[]\d+ ?(?:marks?|points?|pts?)\.?[)\]]|\[\d\])$")


class Lettered(NamedTuple):
    letter: str
    text: str
    is_starred: bool


def normalise(line: str) -> str:
    """Plain spaces, and no run of spaces, dots or underscores longer than its meaning needs."""
    line = re.sub(r"[^\S\t]|[\u200b\ufeff]", " ", line).strip()
    return re.sub(r"([_.])\1{5,}", r"\1" * 5, re.sub(r"\s{3,}", "  ", line))


def ends_question(text: str) -> bool:
    return MARKS.sub("", text).rstrip("_ ").endswith("?")


def split_letters(line: str) -> tuple[str, list[Lettered]]:
    """What stands before a line's lettered options, and those options.

    Later letters must have the first one's style and follow it in the alphabet, so "Mr. B. Smith" is no option.
    """
    labels: list[re.Match[str]] = []
    for found in _LETTER.finditer(line):
        if not labels:
            before = line[: found.start()].rstrip()
            after_stem = found["letter"] in "aA" and (found["close"] != "." or before.endswith((*"?:._", "\u2026")))
            labels += [found] if not before or after_stem else []
        elif _style(found) == _style(labels[0]) and found.start() > labels[-1].end():
            step = ord(found["letter"]) - ord(labels[-1]["letter"])
            in_columns = step == 2 and re.search(r"(?:\t|  )$", line[: found.start()])
            labels += [found] if step == 1 or in_columns else []
    if not labels or (labels[0].start() and len(labels) == 1):
        return line, []
    ends = [*(label.start() for label in labels[1:]), len(line)]
    return line[: labels[0].start()].strip(), [
        Lettered(label["letter"], line[label.end() : end].strip(), bool(label["star"]))
        for label, end in zip(labels, ends, strict=True)
    ]


def _style(label: re.Match[str]) -> tuple[object, ...]:
    return label["open"], label["close"], label["letter"].isupper()
