"""Questions that hold a list: events to put in order, or statements that their options name.

Such a list looks like more questions, or like a story's lines, so it joins its question before any role is given.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import takewhile

from fsr.formats.documents.lines import Line, ends_sentence
from fsr.formats.worksheet.events import Event, read_event, read_events
from fsr.formats.worksheet.labels import Label, read_label, split_line
from fsr.formats.worksheet.wording import asking, tidy
from fsr.types import Question
from fsr.wording.choosing import asks_for_order, read_statements

MOST_STEM_LINES, MOST_LINES = 6, 30
_OPENS_LIST = re.compile(r"\s*+\(?[1a][.)]")


@dataclass(frozen=True)
class TaskLine(Line):
    """A question with its list. Statements are part of its text."""

    events: tuple[Event, ...] = ()


def gather_lists(lines: Sequence[Line]) -> Iterator[Line]:
    parts_of = cache(lambda place: split_line(lines[place]))
    place = 0
    while place < len(lines):
        line, end = lines[place], place + 1
        while end < min(place + MOST_STEM_LINES, len(lines)) and _wraps(lines[end - 1], lines[end]):
            line, end = replace(line, text=f"{line.text} {lines[end].text.strip()}"), end + 1
        is_above_list = end < len(lines) and _OPENS_LIST.match(lines[end].text) and _may_ask(line)
        if not line.is_furniture and (is_above_list or asks_for_order(_body(line))):
            stem, *beside = split_line(line)
            below = [(end - 1, part) for part in beside]
            below += [(at, part) for at in range(end, min(end + MOST_LINES, len(lines))) for part in parts_of(at)]
            parts = [part for _, part in below]
            if found := _with_statements(stem, parts) or _with_events(stem, parts):
                task, taken = found
                last = below[len(taken) - 1][0]
                yield from [task, *(each for each in taken if each.is_furniture)]
                yield from (part for at, part in below[len(taken) :] if at == last)
                place = last + 1
                continue
        yield lines[place]
        place += 1


def _wraps(above: Line, line: Line) -> bool:
    ends_above = ends_sentence(line.text) and not (line.has_gap or ends_sentence(above.text))
    is_lower = (line.is_wrapped or ends_above) and line.text.lstrip()[:1].islower()
    return is_lower and not (above.text.endswith(":") or read_event(line).form)


def _may_ask(line: Line) -> bool:
    return bool(read_label(tidy(line.text)) or asking(tidy(line.text)))


def _body(line: Line) -> str:
    text = tidy(line.text)
    return text[label.width :] if (label := read_label(text)) else text


def _with_statements(stem: Line, below: Sequence[Line]) -> tuple[TaskLine, list[Line]] | None:
    """The question, and the lines that it takes up, if the options from A below them name several of those."""
    listed: list[Line] = []
    labels: list[Label] = []
    for event in takewhile(lambda event: event.name != "A", map(read_event, below)):
        if event.label and any(each.name == event.name or each.style != event.label.style for each in labels):
            return None  # they belong to several questions
        listed.append(event.line)
        labels += filter(None, [event.label])
    options = [read_event(line).text for line in below[len(listed) :][:2]]
    text = " ".join([stem.text, *(line.text.strip() for line in listed if not line.is_furniture)])
    found = read_statements(Question(text.removeprefix(stem.text), options)) if len(options) > 1 else None
    if not found or found.stem.endswith(".") or max(map(len, found.named)) < 2 or "?" in "".join(found.texts):
        return None
    return replace(TaskLine(**vars(stem)), text=text), listed


def _with_events(stem: Line, below: Sequence[Line]) -> tuple[TaskLine, list[Line]] | None:
    if not asks_for_order(asked := _body(stem)):
        return None
    events, taken = read_events(below, asked, read_label(tidy(stem.text)))
    following = map(read_event, below[len(taken) :][:3])
    options = [each.text for each in following if each.label and each.label.is_letter]
    are_orders = [not asks_for_order(asked, texts) for texts in (options, [event.text for event in events])]
    return (TaskLine(**vars(stem), events=tuple(events)), taken) if events and not any(are_orders) else None
