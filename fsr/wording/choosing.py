"""Questions with options that ask for more than one of them, for their order, or about listed statements."""

import re
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean
from typing import Literal, NamedTuple

from fsr.types import Question

ALL_THAT_APPLY = 0
NUMBERS = {"two": 2, "three": 3, "four": 4, "five": 5, "both": 2, "2": 2, "3": 3, "4": 4, "5": 5}
# A command opens a sentence or a clause: "Why did Mia pick two apples?" is none.
COMMAND = r"(?:^|(?<=[.?!:,\"\u201d]\s)|(?<=[(\[\n]))(?:please |now )?"
_COUNT = rf"(?:the )?(?P<count>{'|'.join(NUMBERS)})\b"
_SELECT = r"(?:tick|check|choose|select|circle|mark|pick|underline|identify|click(?: on)?|highlight|shade)"
_SELECTIONS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{COMMAND}{_SELECT} (?:exactly |any )?{_COUNT}",
        rf"{COMMAND}{_SELECT} (?:all\b(?! of the above)|each\b|every\b|one or more\b)|\ball that (?:apply|are)\b",
        r"\bmore than one (?:correct |right )?(?:answer|option|choice)",
        rf"\b(?:which|what)(?: are| were)?(?: of the following| of these)? {_COUNT}",
    )
]
_ORDERING = re.compile(
    rf"{COMMAND}(?:(?:put|place|arrange|write|list|number|order|sort|drag|show)\b[^.?]{{0,120}}"
    r"\b(?:(?:in|into|the) (?:the )?(?:\w{1,15} )?(?:order(?! to)|sequence)|from (?:first|earliest|beginning|1))\b"
    r"|(?:number|order|reorder|rearrange|arrange|sequence) (?:the|these)\b)"
    r"|\bin (?:what|which) (?:order|sequence)\b|\b(?:correct|right|chronological) (?:order|sequence)\b",
    re.IGNORECASE,
)
_JOINED = re.compile(r"\w(?:, ?| and | ?[&/;] ?)\w")
MOST_PAIRED_OPTIONS = 4  # a question that asks for two of its options has more, as a rule
SAME_WORDS = 0.6  # the share of words that options have in common where each is one order of the same things

_LABELS = (
    ["I", "II", "III", "IV", "V", "VI"],
    ["i", "ii", "iii", "iv", "v", "vi"],
    *map(list, ("12345678", "abcdefgh", "ABCDEFGH", "①②③④⑤⑥")),
)
_CONNECTIVES = re.compile(r"\b(?:only|and|both|then|statements?|is|are|true|correct|alone)\b|[\W_]", re.IGNORECASE)
_ALL, _NONE = re.compile(r"(?:all|both)\b(?! I| \d)", re.IGNORECASE), re.compile(r"none\b|neither\b", re.IGNORECASE)

Moment = Literal["first", "last", "before", "after"]
_MOMENT = re.compile(
    r"\b(?:(?:right|just|immediately|directly|soon|shortly|happens?|happened|do|next) (?P<near>before|after)"
    r"|(?P<end>first|last)(?= ?[?.:]?$| in the | of all| (?:thing|event|step|one|person|place|to)\b))\b",
    re.IGNORECASE,
)


class Statements(NamedTuple):
    """Those that a question lists, as "I. ... II. ...". `named` has the ones that each option names, in its order."""

    stem: str
    texts: list[str]
    named: list[tuple[int, ...]]

    @property
    def are_ordered(self) -> bool:
        """Whether the options differ only in their order."""
        return len({frozenset(each) for each in self.named}) == 1


def count_to_select(text: str, options: Sequence[str] = ()) -> int | None:
    """How many options are asked for: a number, ALL_THAT_APPLY, or None for just one.

    "Which two animals ran?" asks for one, if its options are pairs such as "A cat and a dog".
    """
    for place, pattern in enumerate(_SELECTIONS):
        if found := pattern.search(text):
            if not (count := NUMBERS.get((found.groupdict().get("count") or "").lower())):
                return ALL_THAT_APPLY
            joined = sum(bool(_JOINED.search(option)) for option in options)
            are_pairs = len(options) <= MOST_PAIRED_OPTIONS and (joined == len(options) or (place > 0 and joined > 1))
            return None if options and (are_pairs or count >= len(options)) else count
    return None


def asks_for_order(text: str, options: Sequence[str] = ()) -> bool:
    """Whether the options are to be put in order. Where each is itself an order, one is to be chosen instead."""
    if not _ORDERING.search(text):
        return False
    words = [set(re.findall(r"\w+", option.lower())) for option in options]
    return len(words) < 2 or fmean(len(a & b) / max(1, len(a | b)) for a, b in combinations(words, 2)) < SAME_WORDS


def find_moment(text: str) -> Moment | None:
    """Whether it asks for the first or last event, or for the one just before or after another."""
    moments: dict[str, Moment] = {"first": "first", "last": "last", "before": "before", "after": "after"}
    found = _MOMENT.search(text.strip())
    if found and found["end"] and re.search(r"\b(?:after|before)\b", text, re.IGNORECASE):
        return None  # the first of only some events
    return moments[(found["near"] or found["end"]).lower()] if found else None


def read_statements(question: Question) -> Statements | None:
    """None unless the question lists statements, and every option only names some of them."""
    for labels in _LABELS:
        starts, position = [], 0
        for label in labels:
            stop = r"[.):]\s*" if label.isascii() else r"\s*"
            if not (found := re.compile(rf"(?<![^\s?:.;])\(?{label}{stop}").search(question.text, position)):
                break
            starts.append(found.span())
            position = found.end()
        ends = [start for start, _ in starts[1:]] + [len(question.text)]
        texts = [question.text[start:end].strip() for (_, start), end in zip(starts, ends, strict=False)]
        named = [_named(option, labels[: len(texts)]) for option in question.options]
        if len(texts) > 1 and all(texts) and named and None not in named:
            return Statements(question.text[: starts[0][0]].strip(), texts, [each or () for each in named])
    return None


def _named(option: str, labels: Sequence[str]) -> tuple[int, ...] | None:
    if _NONE.match(option):
        return ()
    names = _CONNECTIVES.sub(" ", option).split()
    if len(names) == 1 and max(map(len, labels), default=0) == 1:
        names = list(names[0])  # run together, as in "bac"
    if names and set(names) <= set(labels):
        return tuple(map(labels.index, names))
    return tuple(range(len(labels))) if _ALL.match(option) else None
