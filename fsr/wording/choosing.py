"""Questions with options that ask for more than one of them, for their order, or about listed statements."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import Literal, NamedTuple

from fsr.types import Question

ALL_THAT_APPLY = 0
NUMBERS = {"two": 2, "three": 3, "four": 4, "five": 5, "both": 2, "2": 2, "3": 3, "4": 4, "5": 5}
# A command opens a sentence or a clause: "Why did Mia pick two apples?" is none.
COMMAND = (
    r"(?:^|(?<=[.?!:,)\-\u2013\u2014\"\u201d]\s)|(?<=[(\[\n]))"
    r"(?:please |now |then |can you |you (?:may|must|can|should) )?"
)
STORY = r"(?:story|passage|text|article|poem|tale|selection|extract|excerpt|paragraph|stanza|verse)"
_QUOTATION = re.compile(r"\"[^\"]{1,400}\"|\u201c[^\u201c\u201d]{1,400}\u201d")

_COUNT = rf"(?:the )?\*{{0,2}}(?P<count>{'|'.join(NUMBERS)})\b(?![-\u2013.]\w| or \w)"
_SELECT = (
    r"(?:(?:tick|check|choose|select|circle|mark|pick|underline|identify|click(?: on)?|highlight|shade|colou?r)"
    r"(?: ?\(.\))?|(?:put|draw|place) an? (?:tick|check|cross|x|ring|circle)(?: mark)? (?:next to|beside|by|a?round))"
)
_ANSWERS = r"(?:correct |right )?(?:answer|option|choice|response)"
_TOLD_COUNT = re.compile(rf"{COMMAND}{_SELECT} (?:exactly |any |only )?{_COUNT}", re.IGNORECASE)
_ASKED_COUNTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{COMMAND}(?:there are )?{_COUNT} (?:(?:correct|right) (?:answers|options)"
        rf"|(?:{_ANSWERS}s|of (?:these|the following)(?: \w+)?) are (?:correct|right|true))\b",
        rf"(?:{COMMAND}|\b(?=wh[^.?]{{1,200}}\?))(?:which|what) (?!both){_COUNT}",
        # "What are the two boys doing?" asks for one answer.
        rf"(?:\b(?:which|what) (?:are|were|of the following|of these)|{COMMAND}(?:name|give|find)) (?!both){_COUNT}"
        r"(?:(?-i:(?<=[A-Z]))|(?: \w+)? (?:reasons|ways|things|details|ideas|themes|facts|examples|causes|effects)\b"
        r"(?! is| was))",
    )
]
_ANY_COUNT = re.compile(
    rf"{COMMAND}{_SELECT} (?:all\b(?! of the above| (?:of )?your| answers (?:on|in)\b)|(?:one|two) or more\b"
    rf"|(?:each|every)(?: \w+){{1,2}} (?:that|which|who)\b|every\b(?! answer| question)|(?:up to|at least|as many)\b)"
    rf"|\b(?:all|any|those) (?:that|which) appl(?:y|ies)\b|{COMMAND}(?:multiple|several) {_ANSWERS}s\b"
    rf"|(?<!not choose )(?<!not mark )\bmore than one (?:{_ANSWERS}|(?:may|can|might) be (?:correct|right|true))",
    re.IGNORECASE,
)
_JOINED = re.compile(r"\w[\"\u201d]?(?:, ?| and | ?[&/;] ?| [-\u2013] )[\"\u201c]?\w")
MOST_PAIRED_OPTIONS = 4  # a question that asks for two of its options has more, as a rule

_EVENTS = (
    r"(?:(?:the|these)(?: [\w-]+){0,2} (?:events|sentences|steps|statements|stages|actions|things|captions|details)"
    r"|them)\b"
)
_PUTS_IN_ORDER = re.compile(
    rf"(?:{COMMAND}|\bby )(?:(?:put(?:ting)?|plac(?:e|ing)|(?:re)?arrange|(?:re)?write|list|number|order"
    r"|sort|drag|show|use|cut|rank|organi[sz]e)\b[^.?]{0,120}"
    r"\b(?:(?:in|into|show) (?:the |their |a )?(?:[\w-]{1,15} )?(?:order(?! to| for| that \w+ (?:can|may))|sequence)"
    r"|from (?:first|earliest|beginning|start|1))\b"
    rf"|(?:number|(?:re-?)?order|(?:re)?arrang|sequenc|organi[sz])(?:e|ing)? {_EVENTS}"
    r"|(?:order|sequence) (?:the following|these)\b)"
    rf"|\bby (?:ordering|sequencing)\b|\bhow should {_EVENTS} be (?:arranged|ordered|sequenced)"
    rf"|{COMMAND}(?:put|place|complete|fill in|create|make|build)\b(?=[^.?]{{0,120}}\b{_EVENTS})"
    r"[^.?]{0,120}\btime ?line\b",
    re.IGNORECASE,
)
_ASKS_ORDER = re.compile(
    r"\bin (?:what|which) (?:order|sequence)\b"
    rf"|{COMMAND}(?:show|give|write|tell|mark) the (?:\w+ )?(?:order|sequence) (?:in which|of)\b"
    r"|\bwhat(?: is|'s| was) the "
    r"(?:(?:correct|right|chronological) (?:order|sequence)|(?:order|sequence) of (?:the )?events)",
    re.IGNORECASE,
)
_SORTS = re.compile(rf"{COMMAND}(?:put|place|(?:re)?arrange|write|list|number|order|sort|rank)\b", re.IGNORECASE)
_NOT_BY_TIME = re.compile(
    r"\b(?:alphabetical|abc|numerical|size) order|\border of (?:size|importance|height|age|length)"
    r"|\bfrom (?:most|least|(?!earli)\w{1,12}est) ",
    re.IGNORECASE,
)
_STEP = re.compile(r"\u2192|-+>|[,;>\u2013\u2014]| -|- |\bthen\b")
SAME_WORDS = 0.6  # the share of words that options have in common where each is one order of the same things

_LABELS = (
    ["I", "II", "III", "IV", "V", "VI"],
    ["i", "ii", "iii", "iv", "v", "vi"],
    *map(list, ("12345678", "abcdefgh", "ABCDEFGH", "①②③④⑤⑥")),
)
_CONNECTIVES = re.compile(r"\b(?:only|and|but|both|then|statements?|is|are|true|correct|alone)\b|[\W_]", re.IGNORECASE)
_ALL, _NONE = (
    re.compile(r"(?:all|both)(?:\W*$| (?:of|the|three|four|five|are|statements|above)\b)", re.IGNORECASE),
    re.compile(r"none\b|neither\b", re.IGNORECASE),
)

Moment = Literal["first", "last", "before", "after"]
_HAPPENS = r"(?:happen(?:s|ed)?|occur(?:s|red)?|comes?|came|place|do)"
_MOMENT = re.compile(
    rf"\b(?:(?:right|just|immediately|directly|straight|soon|shortly|next|{_HAPPENS})"
    r" (?P<near>before|after|as soon as|follows|followed)"
    r"|(?<!\bat )(?P<end>first|last|earliest|most recently)"
    rf"(?= ?[?.:]|$| in (?:the|this) {STORY}| in [\w ]{{1,40}}['\u2019]s life| of all| when\b| after\b| before\b)"
    r"|the (?:very )?(?P<named>first|last|final|earliest) (?:thing|event|step|one|person|place|to))\b",
    re.IGNORECASE,
)
_MOMENTS: dict[Moment, tuple[str, ...]] = {
    "first": ("first", "earliest"),
    "last": ("last", "final", "most recently"),
    "before": ("before",),
    "after": ("after", "as soon as", "follows", "followed"),
}
_ASKS_NO_EVENT = re.compile(rf"{COMMAND}(?:why|how)\b", re.IGNORECASE)
_LAST_QUESTION = re.compile(r"\s(?=(?:Which|What|Choose|Select)\b[^.?]{0,200}[.?:]?$)")


class Statements(NamedTuple):
    """Those that a question lists, as "I. ... II. ...". `named` has the ones that each option names, in its order."""

    stem: str
    texts: list[str]
    named: list[tuple[int, ...]]

    @property
    def are_ordered(self) -> bool:
        """Whether the options differ only in their order."""
        return len({frozenset(each) for each in self.named}) == 1 < len(set(self.named))


def count_to_select(text: str, options: Sequence[str] = ()) -> int | None:
    """How many options are asked for: a number, ALL_THAT_APPLY, or None for just one.

    "Which two animals ran?" asks for one, if its options are pairs such as "A cat and a dog".
    """
    text = without_quotations(text)
    joined = sum(bool(_JOINED.search(option)) for option in options)
    for pattern in (_TOLD_COUNT, *_ASKED_COUNTS):
        if found := pattern.search(text):
            count = NUMBERS[found["count"].lower()]
            are_pairs = joined == len(options) or (joined > 1 and pattern is not _TOLD_COUNT)
            if not options or (count < len(options) and not (are_pairs and len(options) <= MOST_PAIRED_OPTIONS)):
                return count
    return ALL_THAT_APPLY if _ANY_COUNT.search(text) else None


def asks_for_order(text: str, options: Sequence[str] = ()) -> bool:
    """Whether the options are to be put in the story's order. Where each is itself an order, one is chosen instead."""
    text = without_quotations(text)
    is_told = _PUTS_IN_ORDER.search(text)
    if not (is_told or _ASKS_ORDER.search(text)) or _NOT_BY_TIME.search(text):
        return False
    return not _are_orders(options, is_told=bool(is_told))


def asks_for_sorting(text: str, options: Sequence[str]) -> bool:
    """Whether the options are to be put in an order other than the story's, such as by size."""
    text = without_quotations(text)
    is_told = len(options) > 1 and bool(_SORTS.search(text) and _NOT_BY_TIME.search(text))
    return is_told and not _are_orders(options, is_told=True)


def _are_orders(options: Sequence[str], *, is_told: bool) -> bool:
    """Whether each option is itself an order. A command to order them makes that less likely."""
    are_lists = all(len(_STEP.findall(option)) > is_told for option in options)
    return len(options) > 1 and (are_lists or _are_reordered(options))


def _are_reordered(options: Sequence[str]) -> bool:
    """Whether they are much the same words, or the same letters as in "bac", in different orders."""
    words = [re.findall(r"\w+", option.lower()) for option in options]
    words = [list(own[0]) for own in words] if all(len(own) == 1 for own in words) else words
    shared = set.intersection(*({word for word, count in Counter(own).items() if count == 1} for own in words))
    is_alike = fmean(len({*a} & {*b}) / max(1, len({*a, *b})) for a, b in pairwise(words)) >= SAME_WORDS
    return is_alike and len({tuple(filter(shared.__contains__, own)) for own in words}) > 1


def without_quotations(text: str) -> str:
    """What a question quotes is the story's wording, and not its own. A question that is all in quotes stays."""
    text = text.strip()
    return text[1:-1] if _QUOTATION.fullmatch(text) else _QUOTATION.sub('""', text)


def find_moment(text: str) -> Moment | None:
    """Whether it asks for the first or last event, or for the one just before or after another."""
    text = without_quotations(text)
    if not (found := _MOMENT.search(text)) or _ASKS_NO_EVENT.search(text, 0, found.start()):
        return None
    word = (found["near"] or found["end"] or found["named"]).lower()
    moment = next(moment for moment, words in _MOMENTS.items() if word in words)
    if not found["near"] and (bound := re.search(r"\b(?:after|before)\b", text, re.IGNORECASE)):
        nearest: dict[tuple[Moment, str], Moment] = {("first", "after"): "after", ("last", "before"): "before"}
        return nearest.get((moment, bound[0].lower()))
    return moment


def read_statements(question: Question) -> Statements | None:
    """None unless the question lists statements, and every option only names some of them."""
    for labels in _LABELS:
        starts, position = [], 0
        for label in labels:
            stop = r"[.):]\s*" if label.isascii() else r"\s*"
            if not (
                found := re.compile(rf"(?<![^\s?:.;])(?:Statement )?\(?{label}{stop}").search(question.text, position)
            ):
                break
            starts.append(found.span())
            position = found.end()
        ends = [start for start, _ in starts[1:]] + [len(question.text)]
        texts = [question.text[start:end].strip() for (_, start), end in zip(starts, ends, strict=False)]
        named = [_named(option, labels[: len(texts)]) for option in question.options]
        if len(texts) > 1 and all(texts) and None not in named and any(named):
            texts[-1], *asked = _LAST_QUESTION.split(texts[-1], maxsplit=1)  # it may stand below the list
            stem = " ".join([question.text[: starts[0][0]].strip(), *asked]).strip()
            return Statements(stem, texts, [each or () for each in named])
    return None


def _named(option: str, labels: Sequence[str]) -> tuple[int, ...] | None:
    if _NONE.match(option):
        return ()
    names = _CONNECTIVES.sub(" ", option.partition(" not ")[0]).split()
    if len(names) == 1 and max(map(len, labels), default=0) == 1:
        names = list(names[0])  # run together, as in "bac"
    if names and set(names) <= set(labels):
        return tuple(map(labels.index, names))
    return tuple(range(len(labels))) if _ALL.match(option) else None
