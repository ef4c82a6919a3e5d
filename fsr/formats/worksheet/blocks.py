"""Blocks: the units that get a role. A block is a line, or part of one, with the lines that plainly continue it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from fsr.errors import LimitError
from fsr.formats.documents.lines import Line, ends_sentence
from fsr.formats.unsupported import asks_to_match
from fsr.formats.worksheet import wording
from fsr.formats.worksheet.events import Event
from fsr.formats.worksheet.kinds import Kind, is_instruction, kind_of, speaks_of_test
from fsr.formats.worksheet.labels import BULLET, NAMED, Label, read_label, split_line
from fsr.formats.worksheet.lists import TaskLine
from fsr.wording.choosing import asks_for_order, count_to_select

MOST_TITLE_WORDS, MOST_TASK_SENTENCES = 14, 3
# Where nearly every line has a gap above it, as Word's paragraphs do, a gap says only half as much.
USUAL_GAP = 0.5
_SHORT_ENTRY = re.compile(r"[q#]?\d{1,3}[\s.):=\-\u2013]{0,3}\(?(?:true|false|[a-kt])\b\)?", re.IGNORECASE)


@dataclass(eq=False)
class Block:
    lines: list[Line]
    label: Label | None
    text: str
    body: str  # the text without the label
    kind: Kind
    asks: float  # see `wording.asking`
    is_prose: bool  # it has several sentences
    is_short_key: bool  # it holds only entries such as "1. B" or "2 true"
    gap: float = 0  # 1 where a gap above sets it apart
    runs_on: bool = False  # it seems to continue the block above
    is_indented: bool = False  # more than the block above
    is_beside: bool = False  # on the same line as the block above
    is_title: bool = False

    @property
    def number(self) -> Label | None:
        return self.label if self.label and self.label.is_number else None

    @property
    def letter(self) -> Label | None:
        """Only one with a dot or bracket."""
        return self.label if self.label and self.label.is_letter and not self.label.is_bare else None

    @property
    def events(self) -> tuple[Event, ...]:
        """Those that it asks to have put in order."""
        return next((line.events for line in self.lines if isinstance(line, TaskLine)), ())

    @property
    def continues(self) -> bool:
        """Whether it runs on from the block above, with no clear label of its own."""
        return self.runs_on and (self.label is None or self.label.is_bare)

    @property
    def is_listed(self) -> bool:
        """Whether it starts with what can only be a label."""
        return self.label is not None and (self.label.is_apart or not self.label.is_bare)


def read_blocks(lines: Sequence[Line], limit: int | None = None) -> tuple[list[Block], list[str]]:
    """The blocks that need a role, and the text of those that are plainly no part of a story or question."""
    left_out = [wording.tidy(line.text) for line in lines if line.is_furniture]
    lines = [line for line in lines if not line.is_furniture]
    unwrapped = [line.has_gap for line in lines[1:] if not line.is_wrapped]
    gap = USUAL_GAP if sum(unwrapped) > 0.8 * len(unwrapped) else 1
    blocks: list[Block] = []
    is_parted = False
    for group, is_beside in _group(lines, limit):
        block, above = _describe(group), blocks[-1] if blocks else None
        if block.kind in (Kind.FURNITURE, Kind.PROMPT):
            has_words = any(map(str.isalnum, block.text))
            left_out += [block.text] if has_words else []
            if above and block.kind is Kind.PROMPT and _shows_question(block, above):
                above.asks = wording.PLAINLY
            is_parted = is_parted or not has_words or group[0].has_gap
            continue
        block.is_beside, block.gap = is_beside, gap * (group[0].has_gap or is_parted)
        if above and not is_beside:
            _relate(block, above)
        blocks.append(block)
        is_parted = False
    _find_titles(blocks)
    _find_preamble(blocks)
    return blocks, left_out


def _shows_question(prompt: Block, above: Block) -> bool:
    """Marks and answer lines may as well stand below an option or a story, but "Select one:" cannot."""
    if prompt.text[0].isalpha():
        return True
    return above.number is not None and any(each == "_" or each.isalnum() for each in prompt.text)


def _relate(block: Block, above: Block) -> None:
    line = block.lines[0]
    is_unfinished = not ends_sentence(wording.without_marks(above.text)) and above.kind is not Kind.HEADING
    block.runs_on = is_unfinished and (line.is_wrapped or block.text[:1].islower())
    block.is_indented = not block.gap and line.indent > above.lines[0].indent + 1
    if block.runs_on and not block.gap and block.kind in (Kind.OPENER, Kind.EXERCISE) and block.text[0].islower():
        block.kind = above.kind  # the middle of a sentence starts no instruction
    if above.number and above.is_listed and not above.body and ends_sentence(block.text):
        _take_as_task(block)  # as if it stood beside the number
    if _is_named_line(block) and _is_named_line(above) and not (block.asks and above.asks):
        block.asks = above.asks = 0  # one speaker asks, and another replies
    rest, pair = wording.split_pair(block.text)
    if pair and not rest:  # "True / False" gives the statement above it its options, or heads an exercise
        if above.number and (above.asks <= wording.UNFINISHED or " or " not in block.text.lower()):
            block.kind = Kind.TEXT
        elif above.kind is Kind.EXERCISE:
            block.kind = Kind.EXERCISE


def _is_named_line(block: Block) -> bool:
    is_plain = block.kind is Kind.TEXT and block.label is None and not wording.split_pair(block.text)[1]
    return is_plain and wording.opens_with_name(block.text)


def _group(lines: Sequence[Line], limit: int | None) -> list[tuple[list[Line], bool]]:
    groups: list[tuple[list[Line], bool]] = []
    for line in lines:
        for place, part in enumerate([line] if isinstance(line, TaskLine) else split_line(line)):
            if groups and _continues(groups[-1][0][-1], part):
                groups[-1][0].append(part)
            else:
                groups.append(([part], place > 0))
        if limit and len(groups) > limit:
            raise LimitError(f"The worksheet has more lines than the page's limit of {limit:,}. `fsr answer` has none.")
    return groups


def _continues(above: Line, line: Line) -> bool:
    text = wording.tidy(line.text)
    if above.text.strip(" :").lower() in ("word bank", "word box") and not ends_sentence(text):
        return True
    if not line.is_wrapped or read_label(text) or above.text.endswith(("_", "*", "]")) or ends_sentence(above.text):
        return False
    if text[:1].islower():
        return True
    return not wording.opens_question(text) and Kind.TEXT is kind_of(text)


def _describe(lines: list[Line]) -> Block:
    parts = (wording.tidy(line.text) for line in lines)
    text = "".join(f"{' ' if line.before else ''}{part}" for line, part in zip(lines, parts, strict=True)).strip()
    label = read_label(text)
    body = text[label.width :].strip() if label else text
    kind, asks = kind_of(text), wording.PLAINLY if _sets_task(body) else wording.asking(body)
    if kind is Kind.TEXT and label is None and _is_bare_task(body):
        kind = Kind.EXERCISE
    is_short_key = _SHORT_ENTRY.match(text) is not None and not any(map(str.isalpha, _SHORT_ENTRY.sub("", text)))
    block = Block(lines, label, text, body, kind, asks, len(wording.sentences(body)) > 1, is_short_key)
    is_idle = kind in (Kind.FURNITURE, Kind.PROMPT)  # "Question 1 ..... 4" is in a table of contents
    if label and body and block.is_listed and not (is_idle and (not label.name or label.style == NAMED)):
        block.kind = _kind_after(label, body)
        if label.is_number:
            _take_as_task(block)
    if any(isinstance(line, TaskLine) for line in lines):
        block.kind, block.asks = Kind.TEXT, wording.PLAINLY
    return block


def _sets_task(text: str) -> bool:
    """A paragraph of a story may hold the same words as a task."""
    is_worded = asks_to_match(text) or asks_for_order(text) or count_to_select(text) is not None
    return is_worded and (len(wording.sentences(text)) <= MOST_TASK_SENTENCES or is_instruction(text))


def _is_bare_task(text: str) -> bool:
    """Such as "(Choose two.)", which is no question on its own."""
    is_bare = len(text.split()) <= wording.MOST_TASK_WORDS and not text.endswith(("?", ":"))
    return is_bare and count_to_select(text) is not None


def _take_as_task(block: Block) -> None:
    """A numbered instruction is a question, or the start of one: "4. Underline the word for wet"."""
    if block.kind is Kind.EXERCISE and not speaks_of_test(block.body):
        block.kind, block.asks = Kind.TEXT, max(block.asks, wording.UNFINISHED)


def _kind_after(label: Label, body: str) -> Kind:
    """A label may stand before a heading, and a bullet before a key. Otherwise it shows that the text is content."""
    kind = kind_of(body)
    if kind in (Kind.OPENER, Kind.EXERCISE, Kind.HEADING) or (label.style == BULLET and kind is not Kind.PROMPT):
        return kind
    if kind is Kind.FURNITURE and label.is_number and body.endswith("*"):
        return kind  # a form numbers its required fields along with its questions
    return Kind.KEY if kind is Kind.KEY and not label.name else Kind.TEXT


def _find_titles(blocks: Sequence[Block]) -> None:
    """A title is no sentence, and unlike a line of verse it stands out: by its type, its capitals, or what follows."""
    below: Block | None = None
    for block in reversed(blocks):
        text, is_prominent = block.text, block.lines[0].is_prominent
        if block.kind is Kind.TEXT and len(text.split()) <= MOST_TITLE_WORDS and (is_prominent or not block.is_listed):
            is_sentence = block.is_prose or ends_sentence(text) or text.endswith((*",;",))
            is_phrase = not (is_sentence or text.isdecimal() or block.asks > wording.UNFINISHED)
            heads = below is not None and not below.runs_on and _is_headed(block, below)
            is_title = wording.is_byline(text) or _stands_out(block) or (is_phrase and heads)
            block.is_title = is_title and not wording.opens_letter(text)
        if block.is_title and block.label is None and below and below.is_prose:
            block.asks = 0  # "Who Took the Map?"
        below = block


def _find_preamble(blocks: Sequence[Block]) -> None:
    """Lines such as "Aim: ..." above the story's title are headings too. Unlike speakers, each has its own name."""
    named: dict[str, Block] = {}
    is_below_title = False  # which may be the school's name, or that of a play
    for block in blocks:
        is_named = block.label is None and wording.opens_with_name(block.text)
        name = block.text.partition(":")[0]
        if block.kind is Kind.OPENER or (block.is_title and _stands_out(block) and not is_named):
            for each in named.values():
                each.is_title, each.asks = True, 0
            is_below_title = is_below_title or block.is_title
        elif block.kind in (Kind.TEXT, Kind.REMARK):
            is_speech = (block.is_prose or is_below_title) and ends_sentence(block.text) and "\t" not in block.text
            if not is_named or name in named or is_speech:
                return
            named[name] = block


def _stands_out(block: Block) -> bool:
    is_named = wording.is_title_case(block.text) and not block.text.endswith((*'.,;:"\u201d',))
    return is_named or (block.lines[0].is_prominent and not block.text.endswith((".", ",")))


def _is_headed(block: Block, below: Block) -> bool:
    if below.is_title or below.kind is not Kind.TEXT or (below.label and (below.number or below.asks)):
        return True
    return below.gap > block.gap or below.gap == 1 or below.is_prose or len(below.text) > 2 * len(block.text)
