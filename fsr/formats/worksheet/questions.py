"""From the blocks of a question to its stem, options and key."""

import re
from dataclasses import dataclass, field, replace
from itertools import takewhile

from fsr.english import TRUE_OR_FALSE, implied_options
from fsr.errors import InputError
from fsr.formats.keying import with_keys, with_written_key
from fsr.formats.keys import without_tick
from fsr.formats.open_keys import accepted_answers, is_no_key
from fsr.formats.orders import by_ranks
from fsr.formats.tasks import PUT_IN_ORDER, is_ordering, with_task
from fsr.formats.unsupported import MATCHING, asks_to_match
from fsr.formats.worksheet import wording
from fsr.formats.worksheet.blocks import Block
from fsr.formats.worksheet.instructions import under_instruction
from fsr.formats.worksheet.kinds import RIGHT_OPTION, Kind, kind_of
from fsr.formats.worksheet.labels import BULLET, follows
from fsr.formats.worksheet.roles import Role
from fsr.types import Item, Question
from fsr.wording.answers import follows_up

STRESSED_KEY = "Where one option is in bold or colour, underlined or highlighted, it is read as the key."
STRESSED_ANSWER = "A line in colour, underlined or highlighted below an open question is read as its key."
PART = re.compile(r"^Part ([A-D])\b[:.]? ?")  # of a question that has several
_TWO_PARTS = re.compile(
    r"^(?:this|the following) (?:question|item) has two parts\.(?: [^.?]{0,30}\bpart [AB]\b[^.?]{0,30}\.){0,2} ?",
    re.IGNORECASE,
)
_OPENING_MARKS = re.compile(rf"^[(\[]?{wording.MARKS}[)\]]? (?![a-z])")
_KEY_WORDS = re.compile(r"[^:=\t]{0,30}?(?: is\b:?|[:=\t]| [-\u2013] |\. )")


@dataclass
class Choice:
    letter: str
    parts: list[str]
    is_ticked: bool
    label: str  # as it stands before the text
    is_stressed: bool

    @property
    def text(self) -> str:
        return without_tick(self._written)

    @property
    def is_right(self) -> bool:
        return self.is_ticked or self.text != self._written

    @property
    def _written(self) -> str:
        return _squeeze(*self.parts).rstrip(" \u2610\u25a1\u25cb")  # without a box to tick


@dataclass
class Draft:
    """A question, as its blocks come in."""

    number: str | None = None
    instruction: str = ""  # the one that it stands under
    stem: list[str] = field(default_factory=list)
    options: list[Choice] = field(default_factory=list)
    key: list[str] = field(default_factory=list)
    ranks: list[str] = field(default_factory=list)  # as they are written beside an ordering's events
    is_part_b: bool = False
    is_key_guessed: bool = False  # only its type shows that it is one

    def add(self, role: Role, block: Block) -> None:
        label, is_stressed = block.label, block.lines[0].is_stressed
        text = block.body if label and label.style == BULLET and not block.runs_on else block.text
        if role in (Role.MORE_STEM, Role.FIRST_OPTION) and self.options:
            self.stem += [_squeeze(each.label * bool(each.letter), *each.parts) for each in self.options]
            self.options = []
        if role is Role.STEM:
            is_word = label is not None and label.is_bare and self.number is None
            self.stem.append(block.text if is_word else block.body)
        elif role is Role.MORE_STEM:
            self.stem.append(text)
        elif role is Role.MORE_OPTION:
            self.options[-1].parts.append(block.text)
        elif role is Role.KEY:
            self.is_key_guessed = block.kind is Kind.TEXT and (self.is_key_guessed or not self.key)
            self.key = [*self.key, text] if block.kind is Kind.TEXT else [_key_text(text)]
        elif role is Role.BARE_OPTION or label is None:
            self.options.append(Choice("", [block.text], False, "", is_stressed))
        else:
            self.options.append(
                Choice(label.name, [block.body], label.is_ticked, block.text[: label.width], is_stressed)
            )
        if block.events:
            self.options = [Choice(event.name, [event.text], False, "", False) for event in block.events]
            self.ranks = [event.rank for event in block.events]


def read_question(draft: Draft, notes: list[str]) -> list[Item]:
    """Its story is still to be added. A true-or-false exercise with lettered statements gives one item for each."""
    stem, options, key = _tidy(draft.stem), draft.options, _squeeze(*draft.key)
    if len(options) == 1 and options[0].label.strip() == "A:" and not key:  # "Q:" and "A:"
        options, key = [], options[0].text
    pair = wording.options_named_in(stem) if kind_of(stem) is Kind.EXERCISE else ()
    if pair and options and all(" " in each.text and each.letter for each in options):
        parts = [Draft(f"{draft.number or ''}{each.letter}", stem, each.parts) for each in options]
        return [item for part in parts for item in read_question(part, notes)]
    if all(len(each.letter) == 1 for each in options):
        options = sorted(options, key=lambda each: each.letter.lower())
    letters = tuple(each.letter for each in options) if all(each.letter for each in options) else ()
    texts = tuple(each.text for each in options)
    if not options:
        stem, texts = _split_implied(stem, draft.instruction)
    if draft.is_part_b and stem and not follows_up(stem):
        stem = f"Part B: {stem}"
    item = Item("", Question(stem, texts), number=draft.number, letters=letters)
    item = with_task(item, PUT_IN_ORDER) if draft.ranks else under_instruction(item, draft.instruction)
    item = replace(item, problem=_problem(item.question.text, draft.instruction))
    if not all(map(follows, letters, letters[1:])) or (letters[:1] in (("B",), ("b",), ("2",)) and not draft.ranks):
        notes.append(f"{name_of(item)} may have lost an option: it has {', '.join(letters)}.")
    ticked = [place for place, each in enumerate(options) if each.is_right]
    stressed = [place for place, each in enumerate(options) if each.is_stressed]
    if len(stressed) == 1 < len(options) and not (ticked or key):
        ticked = stressed
        notes += [STRESSED_KEY] * (STRESSED_KEY not in notes)
    if draft.is_key_guessed and STRESSED_ANSWER not in notes:
        notes.append(STRESSED_ANSWER)
    if order := by_ranks(draft.ranks):
        item = with_keys(item, order)
    elif 0 < len(ticked) < len(options) and not is_ordering(item):
        item = with_keys(item, ticked)
    return [with_key(item, key, notes) if key else item]


def with_key(item: Item, answer: str, notes: list[str]) -> Item:
    is_verdict = answer.lower().rstrip(".") in ("true", "false") and not wording.is_open_question(item.question.text)
    if is_verdict and not item.question.options:
        item = replace(item, question=replace(item.question, options=TRUE_OR_FALSE))
    if not item.question.options:
        return replace(item, answers=accepted_answers(answer))
    try:
        return with_written_key(item, answer)
    except InputError as error:
        if not item.problem:
            notes.append(f"{name_of(item)} is left without a key. {error}")
        return item


def name_of(item: Item) -> str:
    return f"Question {item.number or repr(item.question.text[:40])}"


def sets_own_task(draft: Draft) -> bool:
    """Whether a question is not one of the statements or words that the instruction above it is about."""
    return wording.is_open_question(_tidy(draft.stem).lstrip("_ "))


def _problem(stem: str, instruction: str) -> str | None:
    if not stem:
        return "Its text is missing. It may be a picture."
    return MATCHING if asks_to_match(stem) or asks_to_match(instruction) else None


def _split_implied(stem: str, instruction: str) -> tuple[str, tuple[str, ...]]:
    """Options that stand in the stem as "T / F" or "(yes or no)", or that its instruction or wording implies."""
    rest, pair = wording.split_pair(stem)
    statement = _tidy([rest.strip("_ ")]) if pair or not rest.startswith("_") or rest[6:7].isupper() else rest
    if pair and statement:
        return statement, pair
    if (named := wording.options_named_in(instruction)) and not wording.is_open_question(statement):
        return statement, named
    return stem, () if wording.is_open_question(stem) else implied_options(stem)


def _key_text(text: str) -> str:
    if found := RIGHT_OPTION.match(text):
        return found[1]
    if is_no_key(text):
        return text  # with the words that show it
    text = text[1:].rstrip(")]") if text.startswith(("(", "[")) else text
    key, *cells = (text[found.end() :] if (found := _KEY_WORDS.match(text)) else text).strip().split("\t")
    return " ".join([key, *takewhile(lambda cell: ":" not in cell, cells)])  # a test bank adds "PTS: 1" and more


def _tidy(parts: list[str]) -> str:
    stem = _OPENING_MARKS.sub("", _squeeze(*map(wording.without_marks, parts)))
    return wording.BLANK.sub("_____", PART.sub("", _TWO_PARTS.sub("", stem)))


def _squeeze(*parts: str) -> str:
    return " ".join(" ".join(parts).split())
