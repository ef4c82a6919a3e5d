"""Questions as text that can be edited, and is read back with no guessing: a tag such as `[A]` opens each part."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, cast

from fsr.errors import InputError
from fsr.formats.keying import with_keys, with_written_key
from fsr.formats.keys import by_letters
from fsr.formats.open_keys import listed_answers
from fsr.formats.sheet import Sheet
from fsr.formats.text import split_lines
from fsr.formats.writing import number_of
from fsr.types import Item, Question, StoryLabel

_TAG = re.compile(r"^\[(Story|Question[ \w]{0,12}|Answer|No answer|Problem|\w{1,4})\] ?", re.MULTILINE)
_LABEL = re.compile(r"\[(passage|paragraph|line|sentence) (\w{1,4})\] ")
# A line of the user's that starts like a tag is written with one more backslash before it.
_ESCAPE, _UNESCAPE = re.compile(r"(?<=\n)(?=[\[\\])"), re.compile(r"(?<=\n)\\")


def is_tagged(text: str) -> bool:
    found = _TAG.match(text.lstrip())
    return found is not None and found[1].startswith(("Story", "Question"))


def write_tagged(items: Sequence[Item], *, with_stories: bool) -> str:
    parts = []
    for story, own in groupby(enumerate(items, start=1), key=lambda pair: mark_labels(pair[1])):
        parts += [_part("Story", story)] if with_stories else []
        parts += ["\n".join(_question_parts(item, place)) for place, item in own]
    return "\n\n".join(parts)


def read_tagged(text: str, story: str = "") -> Sheet:
    """`story` serves the questions that have none above them."""
    _, *parts = _TAG.split("\n".join(split_lines(text.lstrip())))
    questions: list[tuple[str, list[tuple[str, str]]]] = []
    first_story, notes = story, []
    for tag, written in zip(parts[::2], parts[1::2], strict=True):
        content = _UNESCAPE.sub("", written).strip()
        if tag == "Story":
            story, first_story = content, first_story if questions else content
        elif tag.startswith("Question"):
            questions.append((story, [(tag, content)]))
        elif questions:
            questions[-1][1].append((tag, content))
        else:
            raise InputError(f"[{tag}] stands above the first [Question].")
        if tag != "Story" and not tag.startswith("Question") and "\n\n" in content:
            notes.append(
                f"{content.split(chr(10))[-1][:40]!r} has no tag, so it is read as part of the [{tag}] above it."
            )
    return Sheet([with_labels(_read_question(*question)) for question in questions], first_story, notes)


def mark_labels(item: Item) -> str:
    """Its story, with each label in its place, as in "[paragraph 2] Mo ran."."""
    starts = [label.start for label in item.labels]
    marks = ["", *(f"[{label.kind} {label.name}] " for label in item.labels)]
    spans = zip(marks, [0, *starts], [*starts, len(item.story)], strict=True)
    return "".join(mark + item.story[start:end] for mark, start, end in spans)


def with_labels(item: Item) -> Item:
    """Undo `mark_labels`."""
    labels, removed = [], 0
    for found in _LABEL.finditer(item.story):
        labels.append(StoryLabel(cast(Any, found[1]), found[2], found.start() - removed))
        removed += len(found[0])
    return replace(item, story=_LABEL.sub("", item.story), labels=tuple(labels)) if labels else item


def _part(tag: str, text: str) -> str:
    escaped = _ESCAPE.sub(r"\\", "\n".join(split_lines(text.strip())))
    return f"[{tag}] {escaped}".rstrip()


def _question_parts(item: Item, place: int) -> Iterator[str]:
    yield _part(f"Question {number_of(item, place)}", item.question.text)
    yield from (_part(item.letter(index), option) for index, option in enumerate(item.question.options))
    if item.answers is not None:
        yield from [_part("Answer", answer) for answer in item.answers] or ["[No answer]"]
    elif item.key_text:
        yield _part("Answer", item.key_text)
    if item.problem:
        yield _part("Problem", item.problem)


def _read_question(story: str, parts: Sequence[tuple[str, str]]) -> Item:
    (tag, text), *others = parts
    options = [(letter, option) for letter, option in others if letter not in ("Answer", "No answer", "Problem")]
    answers = tuple(answer for tag, answer in others if tag == "Answer")
    item = Item(
        story,
        Question(text, tuple(option for _, option in options)),
        number=tag.removeprefix("Question").strip() or None,
        letters=tuple(letter for letter, _ in options),
        problem=dict(others).get("Problem"),
    )
    if not options:
        return replace(item, answers=listed_answers(answers) if answers or "No answer" in dict(others) else None)
    try:
        if keys := by_letters(", ".join(answers), item.question.options, item.letters):
            return with_keys(item, keys)  # tags, even if they are numbers, and never ranks
        return with_written_key(item, ", ".join(answers)) if answers else item
    except InputError as error:
        return replace(item, problem=str(error))
