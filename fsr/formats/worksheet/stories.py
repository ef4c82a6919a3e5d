"""From the blocks of a story to its text, with the numbers of its paragraphs and lines kept as labels."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise
from typing import Literal

from fsr import limits
from fsr.formats.documents.lines import GAP, Line, ends_sentence
from fsr.formats.worksheet.blocks import Block
from fsr.formats.worksheet.labels import LINE_STEP, NAMED, follows, read_label, value_of
from fsr.formats.worksheet.wording import sentences
from fsr.types import StoryLabel

_RIGHT_MARGIN = re.compile(r"(?:\t|  )\(?(\d{1,4})\)?$")
_WORD = re.compile(r"[^\W\d_]{2,}")
_COMMON_WORDS = """
about after again all also am an and any are as at back be because been before but by came can come could day did do
does down each every for from get go got had has have he her here him his how if in into is it its just like little
made make many me more most mr mrs much my new next no not now of off old on one only or other our out over said saw
see she so some than that the their them then there these they this time to too two up us very was we went were what
when where which while who why will with would you your
"""
_COMMON = frozenset(_COMMON_WORDS.split())


class Use(Enum):
    STORY = auto()
    LEAD_IN = auto()  # the start of the question below it
    INSTRUCTION = auto()


@dataclass(frozen=True)
class Story:
    text: str = ""
    labels: tuple[StoryLabel, ...] = ()

    @cached_property
    def words(self) -> set[str]:
        return content_words(self.text)

    def is_about(self, other: "Story") -> bool:
        """Whether half its words are the other's, or a fifth of them with a name among these."""
        shared = len(self.words & other.words)
        names = content_words(" ".join(word for word in _WORD.findall(self.text) if word.istitle()))
        return shared > 0 and shared * (5 if names & other.words else 2) >= len(self.words)

    def followed_by(self, other: "Story") -> "Story":
        shift = len(self.text) + len(GAP) if self.text else 0
        moved = tuple(StoryLabel(label.kind, label.name, label.start + shift) for label in other.labels)
        return Story(self.text + GAP + other.text if self.text else other.text, self.labels + moved)


def read_story(blocks: Sequence[Block], passage: str = "") -> Story:
    """The lines as they were written, but for their numbers. `passage` is the story's own number or letter."""
    story = Story(labels=(StoryLabel("passage", passage, 0),) if passage else ())
    for start, end in pairwise([0, *_restarts(blocks), len(blocks)]):
        story = story.followed_by(_read_passage(blocks[start:end]))
    return story


def _restarts(blocks: Sequence[Block]) -> Iterator[int]:
    """Where the second of two paired passages starts: at the title below which the numbers start again."""
    title, last = 0, None
    for place, block in enumerate(blocks):
        if block.is_title and not (title and blocks[place - 1].is_title):
            title = place
        elif (label := block.number) and (label.is_apart or not block.runs_on or label.name == str(LINE_STEP)):
            if title and last and label.style == last.style and label.name in ("1", str(LINE_STEP)):
                yield from [title] * (not follows(last.name, label.name))
            title, last = 0, label


def _read_passage(blocks: Sequence[Block]) -> Story:
    lines = [line for block in blocks for line in block.lines]
    numbered = _numbered(blocks)
    names = {place: name for place, line in enumerate(lines) if (name := numbered.get(id(line)))}
    texts = [line.text[_label_width(line) :] if place in names else line.text for place, line in enumerate(lines)]
    texts = _without_word_counts(texts)
    kind = _kind(names, lines, texts)
    if not names:
        kind, names = "line", _right_margin_numbers(texts)
        texts = [_RIGHT_MARGIN.sub("", text) if place in names else text for place, text in enumerate(texts)]
    if kind == "line":
        names = _count_lines(names, blocks)
    parts, labels, length = [], [], 0
    for place, (line, text) in enumerate(zip(lines, texts, strict=True)):
        text = text.rstrip()
        part = ("\n" * line.before.count("\n") or line.before) + text if length else text.lstrip()
        length += len(part)
        parts.append(part)
        labels += [StoryLabel(kind, names[place], length - len(text.lstrip()))] if place in names else []
    return Story("".join(parts).rstrip(), tuple(labels))


def _right_margin_numbers(texts: Sequence[str]) -> dict[int, str]:
    """By their line's place: numbers that count the lines exactly, or else those that rise in fives."""
    found = {place: int(each[1]) for place, text in enumerate(texts) if (each := _RIGHT_MARGIN.search(text))}
    if len(found) < 2 or any(number != place + 1 for place, number in found.items()):
        found = {place: number for place, number in found.items() if number % LINE_STEP == 0 and number < 1000}
    is_run = all(0 < later - number <= 2 * LINE_STEP for number, later in pairwise(found.values()))
    return {place: str(number) for place, number in found.items() if is_run}


def _without_word_counts(texts: list[str]) -> list[str]:
    """A passage for reading aloud has the number of words so far at the end of each line."""
    counts = [found for text in texts if (found := _RIGHT_MARGIN.search(text))]
    fits = sum(int(later[1]) - int(each[1]) == len(later.string.split()) - 1 for each, later in pairwise(counts))
    return [_RIGHT_MARGIN.sub("", text) for text in texts] if fits > max(1, len(counts) / 2) else texts


def use_of(prose: Story, story: Story, asked: set[str], *, is_announced: bool = False) -> Use:
    """What prose below a story is for, judged by the words that the questions below it share with each of the two."""
    if GAP in prose.text or len(prose.text) > limits.MAX_QUESTION_CHARACTERS / 2:
        return Use.STORY  # it could be no part of a question
    is_retelling = 2 * len(prose.words & story.words) > len(story.words)
    is_sentence = len(sentences(prose.text)) == 1 and "\n" not in prose.text
    if is_retelling or (is_announced and not is_sentence):
        return Use.STORY
    if prose.is_about(story):
        return Use.LEAD_IN
    if not asked & (prose.words - story.words) and (is_sentence or asked & story.words):
        return Use.INSTRUCTION
    return Use.STORY


def content_words(text: str) -> set[str]:
    """Each as its first letters, so that "paint" meets "painted"."""
    return {word[:5] for word in _WORD.findall(text.casefold()) if word not in _COMMON}


def _numbered(blocks: Sequence[Block]) -> dict[int, str]:
    """The names of the labels that number the story, by the id of their line. A list inside it keeps its own."""
    runs: dict[str, list[Block]] = {}
    for block in blocks:
        label = block.label
        if label is None or not label.name or label.style == NAMED or not (label.is_number or block.is_prose):
            continue
        run = runs.setdefault(label.style, [])
        last = run[-1].label.name if run and run[-1].label else ""
        step = value_of(label.name) - value_of(last)
        is_next = label.name in ("1", "A") or follows(last, label.name) or (bool(last) and step == 2)
        is_fifth = label.is_number and value_of(label.name) % LINE_STEP == 0 and step in (LINE_STEP, 2 * LINE_STEP)
        is_quantity = label.is_bare and not label.is_apart and block.body[:1].islower()
        if is_fifth or (is_next and not is_quantity) or (label.style == "1" and label.is_apart):
            run.append(block)
    run = max((each for each in runs.values() if _spans_story(each, blocks)), key=len, default=[])
    return {id(block.lines[0]): block.label.name for block in run if block.label}


def _spans_story(run: Sequence[Block], blocks: Sequence[Block]) -> bool:
    if not run or (label := run[0].label) is None:
        return False
    if label.style == "1" and label.is_apart and (label.name != "1" or run[0] in blocks[:3]):
        return True
    is_sparse = value_of(label.name) >= LINE_STEP
    if len(run) == 1:
        return is_sparse and (label.is_apart or not label.is_bare)
    covered = blocks[blocks.index(run[0]) : blocks.index(run[-1]) + 1]
    return is_sparse or 2 * sum(len(block.text) for block in covered) > sum(len(block.text) for block in blocks)


def _label_width(line: Line) -> int:
    label = read_label(line.text)
    return label.width if label else 0


def _kind(
    names: dict[int, str], lines: Sequence[Line], texts: Sequence[str]
) -> Literal["paragraph", "line", "sentence"]:
    if any(place and "\n" not in lines[place].before and not lines[place].is_wrapped for place in names):
        return "sentence"
    in_mid_sentence = sum(
        place > 0 and not (ends_sentence(texts[place - 1]) or lines[place].has_gap) for place in names
    )
    are_fifths = all(name.isdecimal() and int(name) % LINE_STEP == 0 for name in names.values() if name != "1")
    return "line" if 3 * in_mid_sentence > len(names) or are_fifths else "paragraph"


def _count_lines(names: dict[int, str], blocks: Sequence[Block]) -> dict[int, str]:
    """A number for every line, counted from those that are printed. Titles have none."""
    is_title = [block.is_title and block.lines[0].is_prominent for block in blocks for _ in block.lines]
    places = [place for place, skipped in enumerate(is_title) if place in names or not skipped]
    counted: dict[int, str] = {}
    number = next((value_of(names[place]) - before - 1 for before, place in enumerate(places) if place in names), None)
    for place in places if number is not None else ():
        number = value_of(names[place]) if place in names else (number or 0) + 1
        counted |= {place: str(number)} if number > 0 else {}
    return counted
