"""The kinds of line that are neither story nor question, known by their wording: headings, instructions and keys."""

import re
from enum import Enum, auto

from fsr.formats.documents.lines import ends_sentence
from fsr.formats.open_keys import SAMPLE, VARIES
from fsr.formats.worksheet.wording import MARKS, opens_question, sentences


class Kind(Enum):
    TEXT = auto()  # none of the others
    FURNITURE = auto()  # "Name: ____", "Page 2", "Go on"
    PROMPT = auto()  # room for an answer, or what a quiz tool prints below each question
    OPENER = auto()  # "Passage 2", "Read the story."
    EXERCISE = auto()  # "Questions", "Circle the best answer."
    HEADING = auto()  # "Part B"
    KEY = auto()  # "Answer: B"
    KEY_HEADING = auto()  # "Answer key"
    REMARK = auto()  # "Explanation: ..."


def _any_of(*forms: str) -> re.Pattern[str]:
    return re.compile("|".join(forms), re.IGNORECASE)


def _whole(*forms: str) -> re.Pattern[str]:
    return _any_of(rf"\A(?:{'|'.join(forms)})\Z")


_DASH = r"[:.\-\u2013\u2014]"
_NAME = r"(?:\d{1,3}|[a-j]|[ivx]{1,4}|one|two|three)\b"
_SECTION = rf"(?:part|section|exercise|task|activity|unit|lesson|session) {_NAME} ?{_DASH}?"
_TEXTS = r"stor(?:y|ies)|passages?|texts?|selections?|articles?|poems?|extracts?|excerpts?|dialogue|conversation"
_FIELD = (
    r"(?:(?:student|pupil|parent|first|last|full|your|total)(?:'s)? )?"
    r"(?:name|e-?mail(?: address)?|date|class|period|grade|score|teacher|signature|signed)"
)
_EXERCISES = (
    r"multiple[ -]choice|(?:short|long|extended|constructed|selected|written)[ -](?:answer|response)s?|matching"
    r"|open(?:[ -]ended)?|true ?(?:or|/) ?false|yes ?(?:or|/) ?no|fill[ -]in[ -]the[ -](?:blank|gap)s?|vocabulary"
)
RIGHT_OPTION = _any_of(r"(?:rationale for )?(?:option|choice) ([a-j])(?::| is) (?:key|correct)\b")
_LINES = {
    Kind.PROMPT: _whole(
        r"(?:[\s_.\-=*~\u2026\u2013\u2014\u2610\u25a1]|\[ ?\])++",
        r"(?:your )?answer:?\s?[_.]{2}[_. ]*|your answer",
        r"(?:(?:group of )?answer )?(?:options|choices):?",
        r"mark only one oval\.?|select one:|(?:tick|choose|circle) one(?: box)?\.?",
        rf"[(\[]?{MARKS}[)\]]?",
    ),
    Kind.FURNITURE: _whole(
        rf"(?=.*[:_\t])(?:{_FIELD}(?![a-z])[\s_.:/]*+)++|{_FIELD}:? ?(?:(?:__|\.\.\.).*|\*)",
        r"(?:(?:marks|points|score|total(?: marks)?):? ?)?[_\s]*+(?:/|out of) ?\d+(?: marks| points)?",
        r"(?:[a-z][a-z' ]{0,24}:\s?_{2,}+\s?){2,}",
        r"(?:marks|points|total(?: marks)?): ?[\d_][\d_ /]*",
        r"\W*+(?:page|p\.) \d+(?: ?(?:of|/) ?\d+)?\W*|- \d+ -",
        r"(?:\u00a9|copyright\b.{0,5}(?:\u00a9|\d{4})).*",
        r"\[?(?:please )?(?:turn over|(?:go on|go|turn|continued?) (?:on|to) (?:the )?next page)\W*",
        r"(?-i:GO ON|Go On|STOP)|\[over\]|(?:this is the )?end of (?:the )?(?:\w+ )?(?:test|paper)\W*",
        r"[(\[]\d{2,4} words[)\]]|source: .*|(?:table of )?contents|[^?]{1,100}\.{5}\s?\d{1,3}",
        r"this content is neither created nor endorsed by google\.",
        r"word (?:bank|box|list)[:\t ].+",
        r"\* ?(?:indicates )?required(?: question)?|not yet answered|marked out of [\d.]+|flag question|question text",
    ),
    Kind.KEY_HEADING: _whole(
        r"(?:[^.?!:\t]{1,60}:? )?\(?"
        r"(?:answer key(?!:?\s[a-k]$)|(?:mark|marking|scoring) (?:scheme|guide|key))\b[^?]*",
        rf"(?!answer ?:|rationale)(?:.{{1,60}}{_DASH} )?"
        r"(?:(?:teachers?'?s?|correct|suggested|model|sample|quiz|the(?= a)) )?"
        rf"(?:answers|solutions|key(?! ?: ?\S+$))(?: ?(?:{_DASH}|\(|(?:to|for|and) ).*)?",
        r"(?:question|item|q|no\.?|#)[^\t]{0,8}\t(?:[^\t]{1,30}\t){0,6}"
        r"(?:correct )?(?:answer(?:\(s\))?|key|response)(?:\t.*)?",
    ),
    Kind.KEY: _whole(
        r"[(\[]?(?:the )?(?:correct|right|model|sample|suggested|expected) (?:answer|option)(?: is:?| ?[:=]).*",
        r"[(\[]?(?:correct|answer|ans\.?|key|solution) ?[:=].*",
        rf"[(\[]?(?:{SAMPLE} ?: ?\S|{VARIES}|accept (?:any|all) (?:\w+ ){{1,2}}(?:answer|response)).*",
        r"(?:correct )?(?:order|sequence) ?: ?(?:[a-k\d]\W{0,4}){3,12}",
        r"answer key:?\s[a-k]",
        r"(?:answer(?: [-\u2013] |\t)|ans\. ).*",
        rf"{RIGHT_OPTION.pattern}.*",
    ),
    Kind.REMARK: _whole(
        r"(?:explanation|rationale(?: for [^:]{1,20})?|reason|feedback|hint|evidence|standard|skill|objective) ?:.*",
        r"(?:option|choice) [a-j] is incorrect\b.*",
    ),
    Kind.OPENER: _whole(
        rf"(?:reading )?(?:comprehension )?(?:passage|story|text|selection) {_NAME}(?: ?{_DASH}.{{0,80}})?",
        r"(?:stimulus|passage|text) for questions \d.{0,12}",
        rf"(?:{_SECTION} ?)?(?:the )?(?:story|passage|text|reading(?: comprehension| passage| text)?(?: worksheet)?):?",
    ),
    Kind.EXERCISE: _whole(
        rf"(?:{_SECTION} ?)?(?:[a-z-]+ ){{0,2}}(?:questions|quiz)(?: \d+ ?\W ?\d+)?[:.]?(?: \([^()]*\))?",
        rf"(?:{_SECTION} ?)?(?:{_EXERCISES})(?: questions)?[:.?]?(?: \([^()]*\))?",
        r"(?:(?:no\.?|#|statements?|sentences?)\t){1,2}(?:t(?:rue)?\tf(?:alse)?|yes\tno)",  # a grid's header
        r"(?-i:TRUE|FALSE|YES|NO|NOT GIVEN)\sif .*",
    ),
    Kind.HEADING: _whole(rf"{_SECTION}(?:(?<=\W)[^?]{{0,80}})?"),
}
_ORNAMENTED = (Kind.KEY, Kind.KEY_HEADING, Kind.OPENER, Kind.EXERCISE, Kind.HEADING)

_DIRECTIONS = _any_of(rf"(?:general )?(?:directions?|instructions?|your task)(?: \([^()]*\))? ?(?:{_DASH}|\t|$)")
_ASKS_OF_STATEMENTS = _any_of(r"are (?:these|the following)|(?:are|do) the (?:following )?(?:sentences|statements)")
_COMMAND = _any_of(
    r"(?:(?:now|then|first|next|please|carefully|closely|directions),? |(?:for|after|before|when|as) [^,.]{1,40}, )?"
    r"(?:(?:today,? )?you will (?=read|answer))?"
    r"(?:(?:re-?)?read|answer|circle|choose|tick|check|select|underline|mark|write|fill|complete|use|using|shade"
    r"|look at|think about|decide|match|refer|study|pick|put|(?:say|state) (?:if|whether)"
    rf"|{_ASKS_OF_STATEMENTS.pattern}"
    r"|(?:explain|support|justify) your|add|enter|questions \d)\b"
)
_ABOUT_TEST = _any_of(
    rf"\b(?:{_TEXTS}|questions?|answers?|paragraphs?|sentences?|statements?|letter|options?|choices?|blanks|gaps|words?"
    r"|carefully|true|false|t or f|t for|order|marks|minutes|test|examination|quiz|following|below|template"
    r"|row|tick|column)\b"
)
_TEST_TERM = _any_of(
    r"\b(?:answer (?:sheet|document|booklet)|(?:test|essay|this) booklet|multiple-choice|your answers)\b",
    r"\b(?:(?:following|these) questions|questions (?:below|that follow|\d+)|followed by (?:\w+ )?questions)\b",
    r"\byou (?:will )?have \d+ minutes\b",
)
_TEST_WORD = _any_of(r"\b(?:examination|assessment|(?:this|the) test|questions|every question|directions)\b")
_READS_TEXT = _any_of(rf"\b(?:read|study) (?:(?!sentence|line|paragraph|question|from)[\w-]+ ){{0,5}}(?:{_TEXTS})\b")


def kind_of(text: str) -> Kind:
    text = text.replace("\u2019", "'")
    heading = _without_ornaments(text)
    for kind, pattern in _LINES.items():
        form = heading if kind in _ORNAMENTED else text
        if pattern.match(form) or ("\t" in form and pattern.match(form.replace("\t", " "))):
            is_sentence = kind is Kind.KEY_HEADING and ends_sentence(text) and ":" not in text and text.count(" ") > 2
            if not is_sentence and not (kind is Kind.EXERCISE and opens_question(text)):
                return kind
    if not is_instruction(text):
        return Kind.TEXT
    return Kind.OPENER if _READS_TEXT.search(text) else Kind.EXERCISE


def is_instruction(text: str) -> bool:
    """Whether it tells the pupil what to do, and most of its sentences are about the test rather than a story."""
    if _DIRECTIONS.match(text):
        return True
    parts = sentences(_without_ornaments(text))
    if parts[-1].endswith("?") and not _ASKS_OF_STATEMENTS.match(parts[-1]):
        return False
    about_test = [part for part in parts if _ABOUT_TEST.search(part)]
    directs = any(_COMMAND.match(part) or _TEST_TERM.search(part) for part in about_test)
    return directs and 2 * len(about_test) >= len(parts)


def speaks_of_test(text: str) -> bool:
    return bool(_TEST_TERM.search(text) or _TEST_WORD.search(text))


def _without_ornaments(text: str) -> str:
    start = next((place for place, each in enumerate(text) if each.isalnum() or each in "\"'\u201c\u2018#"), 0)
    return text[start:].rstrip(" *=-_~")
