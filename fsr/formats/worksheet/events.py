"""An ordering exercise's events, however they are laid out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from fsr.formats.documents.lines import Line, ends_sentence
from fsr.formats.worksheet.kinds import Kind, is_instruction, kind_of
from fsr.formats.worksheet.labels import BOX, NAMED, Label, follows, read_label
from fsr.formats.worksheet.wording import asking, sentences, tidy

MOST_EVENTS, MOST_WORDS = 12, 30
MOST_HINTS = 4  # lines between the question and its first event
# Room for an event's rank, which a teacher's copy has filled in.
_SLOT = r"_{1,5} ?(\d\d?) ?_{1,5}|_{2,5}|\.{4,5}|[\u2610\u25a1\u25a2\u25cb\u2b1c]|\[\s?\]|\(\s?\)"
_SLOT_BEFORE = re.compile(rf"(?:{_SLOT})\.?\s*")
_SLOT_AFTER = re.compile(rf"(?:{_SLOT}|\t(\d\d?)|(?<=[.!] )(\d\d?)|[(\[](\d\d?)[)\]])$")
_NO_EVENT = re.compile(  # a table's header, or room for the answer
    r"(?:[\W\d_]|\b(?:events?|sentences?|order|number|no|what happened|first|second|third|next|then|last|finally)\b)++",
    re.IGNORECASE,
)
_HINT = re.compile(r"\b(?:been done|done for you)\b|^(?:write|use|number)\b.{0,40}(?:\d|number|letter)", re.IGNORECASE)


@dataclass(frozen=True)
class Event:
    text: str
    label: Label | None
    rank: str  # as it is written beside the event, if it is
    has_slot: bool
    line: Line

    @property
    def name(self) -> str:
        return self.label.name if self.label else ""

    @property
    def form(self) -> str:
        """What the events of one list have in common. A slot and a box count as the same."""
        is_clear = self.label is not None and (self.label.is_apart or not self.label.is_bare)
        return self.label.style if self.label and is_clear else BOX * self.has_slot


def read_events(below: Sequence[Line], asked: str, number: Label | None) -> tuple[list[Event], list[Line]]:
    """The events below a question, and every line that they take up. Those that are left out become furniture."""
    taken: list[Line] = []
    events: list[Event] = []
    for line, following in zip(below, [*below[1:], None], strict=False):
        if not events and len(taken) > MOST_HINTS:
            break
        event = read_event(line)
        is_spare = _NO_EVENT.fullmatch(tidy(line.text)) and (event.has_slot or not events)
        if line.is_furniture or is_spare or (not events and _is_hint(event)):
            line = replace(line, is_furniture=True)
        elif not (events or event.form) and event.text.count("\t") > 1:  # a table's only row
            events = [read_event(replace(line, text=cell)) for cell in event.text.split("\t")]
        elif events and _continues(events[-1], event):
            events[-1] = read_event(replace(events[-1].line, text=f"{events[-1].line.text} {line.text.strip()}"))
        elif _is_event(event, events) and not _is_next_question(event, events, number, following):
            events.append(event)
        else:
            break
        taken.append(line)
    return (list(_with_ranks(events)) if _is_list(events, number, asked) else []), taken


def read_event(line: Line) -> Event:
    text = tidy(line.text)
    slots = [_SLOT_BEFORE.match(text)]
    text = text[slots[0].end() :] if slots[0] else text
    if (label := read_label(text)) and label.is_letter and label.is_bare and not label.is_apart:
        label = label if text[label.width : label.width + 1].isupper() else None  # "A dog barked."
    text = text[label.width :].strip() if label else text
    slots += [_SLOT_BEFORE.match(text), _SLOT_AFTER.search(text)]
    text = text[slots[1].end() if slots[1] else 0 : slots[2].start() if slots[2] else None].strip()
    rank = next((digits for slot in slots if slot for digits in slot.groups() if digits), "")
    return Event(text, label, rank, any(slots), line)


def _is_hint(event: Event) -> bool:
    return not (event.form or event.name) and (bool(_HINT.search(event.text)) or kind_of(event.text) is Kind.EXERCISE)


def _continues(above: Event, event: Event) -> bool:
    if ends_sentence(above.text) or event.line.has_gap or event.label or not event.line.text.lstrip()[:1].isalnum():
        return False
    opens_with_mark = not tidy(above.line.text).startswith(above.text)  # so the next event would, too
    is_hanging = event.line.indent > above.line.indent + 1 or (event.line.is_wrapped and opens_with_mark)
    return is_hanging or (event.text[:1].islower() and not above.text[:1].islower())


def _is_event(event: Event, earlier: Sequence[Event]) -> bool:
    """Whether a line goes on with the list. With no label or slot, it must be a short statement like the others."""
    first, text = earlier[0] if earlier else event, event.text
    if not text or text.endswith("?") or event.form == NAMED or kind_of(text) not in (Kind.TEXT, Kind.EXERCISE):
        return False
    if len(earlier) == MOST_EVENTS or (event.name and event.name in [each.name for each in earlier]):
        return False
    if event.form and (event.form == first.form or (event.has_slot and first.has_slot)):
        return True
    is_ranked = any(each.rank or each.name.isdecimal() for each in (first, event))  # one may be done as an example
    is_alike = not (event.form or first.form) or (is_ranked and "." not in event.form + first.form)
    is_plain = len(sentences(text)) == 1 and len(text.split()) <= MOST_WORDS and not is_instruction(text)
    is_like_first = ends_sentence(text) == ends_sentence(first.text) and not _is_set_off(event, earlier)
    return is_alike and is_plain and is_like_first and not asking(text)


def _is_next_question(event: Event, earlier: Sequence[Event], number: Label | None, below: Line | None) -> bool:
    """Its number may suit the list as well: "4. Mo fed", below question 3 and its events 1 to 3."""
    if not event.name.isdecimal() or (number and not follows(number.name, event.name)):
        return False
    is_unfinished = bool(earlier) and ends_sentence(earlier[0].text) and not ends_sentence(event.text)
    has_options = is_unfinished and below is not None and read_event(below).name in ("A", "a", "F")
    return bool(asking(event.text)) or has_options or _is_set_off(event, earlier)


def _is_set_off(event: Event, earlier: Sequence[Event]) -> bool:
    """By a gap or a margin that the earlier events lack."""
    lines = [each.line for each in earlier]
    return len(lines) > 1 and (event.line.has_gap > lines[1].has_gap or event.line.indent + 1 < lines[0].indent)


def _is_list(events: Sequence[Event], number: Label | None, asked: str) -> bool:
    """Lines with no marks need a clear question, and numbers must not go on from the question's own."""
    if len(events) < 2 or (number and number.is_number and follows(number.name, events[0].name) and _is_run(events)):
        return False
    is_marked = any(event.form or event.name for event in events)
    return is_marked or (len(events) > 2 and (number is not None or is_instruction(asked)))


def _is_run(events: Sequence[Event]) -> bool:
    return all(follows(above.name, below.name) for above, below in pairwise(events))


def _with_ranks(events: Sequence[Event]) -> Iterator[Event]:
    """Numbers that don't run on from one event to the next are their ranks. Letters may stand in two columns."""
    if all(event.name.isalpha() and len(event.name) == 1 for event in events):
        events = sorted(events, key=lambda event: event.name)
    for event in events:
        is_rank = event.name.isdecimal() and not (all(each.name for each in events) and _is_run(events))
        yield replace(event, label=None, rank=event.name) if is_rank else event
