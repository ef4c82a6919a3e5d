"""What the name of a column, or of a JSON field, says that it holds."""

import re
from typing import NamedTuple

# Where a row has several names for one field, the first of these is used.
_FIELDS = {
    "story": "story passage context article paragraph text storytext passagetext readingpassage florespassage dialogue",
    "question": "question questiontext prompt stem query q questiontitle questionstem statement",
    "options": "options choices choice answerchoices answeroptions alternatives",
    "answer": (
        "answer answers key answerkey correct correctanswer correctanswers correctoption correctchoice rightanswer "
        "solution label gold correctanswernum correctletter correctresponse answerindex ans correctindex "
        "correctanswerindex correctoptionindex goldlabel correctanswerid truefalse trueorfalse"
    ),
    "id": "id qid questionid no nr number questionnumber questionno question# q# #",
    "type": "questiontype",
    "time": "timelimit timeinseconds",
    "questions": "questions qas",
}
_KNOWN = {name: (field, rank) for field, names in _FIELDS.items() for rank, name in enumerate(names.split())}
_OPTION = re.compile(r"(?:mc)?(?:answer)?(?:option|opt|choice|answer|ending)(?:(\d\d?)|([a-j]))|([a-j])|(\d)")
_WRONG = re.compile(r"(?:distractor|wrong|incorrect)(?:answer|option)?(?:s|\d*)")
_HINT = re.compile(r"\s[-\u2013\u2014]\s|[(\[:\n]")
_REQUIRED = re.compile(r"\((?:required|optional)\b", re.IGNORECASE)


class Column(NamedTuple):
    field: str  # one of _FIELDS, or "option" or "wrong"
    rank: int = 0
    label: str = ""  # an option's letter, or its number in two digits


def plain_name(name: str) -> str:
    return re.sub(r"[^\w#]|_", "", name.casefold())


def column_of(name: str) -> Column | None:
    """A name may end in a hint: "Answer 1 - max 75 characters", "Correct answer (A to D)"."""
    for plain in map(plain_name, (name[:200], _HINT.split(name[:200], maxsplit=1)[0])):
        if plain in _KNOWN:
            return Column(*_KNOWN[plain])
        if found := _OPTION.fullmatch(plain):
            label = next(filter(None, found.groups()))
            return Column("option", label=label.upper() if label.isalpha() else label.zfill(2))
        if _WRONG.fullmatch(plain):
            return Column("wrong")
    return None


def is_hint(cell: str) -> bool:
    """Whether a cell is part of the row of hints that a quiz tool's template has below its header."""
    return _REQUIRED.search(cell) is not None
