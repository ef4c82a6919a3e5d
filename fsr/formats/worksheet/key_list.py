"""A list or table of keys, below the questions that it answers."""

import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from fsr.formats.documents.lines import Line
from fsr.formats.keys import listed_names
from fsr.formats.open_keys import is_no_key
from fsr.formats.worksheet.blocks import Block
from fsr.formats.worksheet.event_keys import take_event_keys
from fsr.formats.worksheet.kinds import Kind
from fsr.formats.worksheet.labels import value_of
from fsr.formats.worksheet.questions import with_key
from fsr.types import Item

Entry = tuple[str, str]  # a question's number, and its answer
MOST_WORDS = 6  # of an answer that shares its line with the next
_NUMBER = re.compile(
    r"(?<![^\s,;|])(?:(?:question|q)\.? ?)?[(#]?(?P<number>S?\d{1,3})(?P<part>[a-f](?=[.):\t ]))?"
    r"(?P<mark> ?[.):=\-\u2013](?!\d)|[.):](?=\s)|\s|$|(?=[a-kt]\b))",
    re.IGNORECASE,
)
_RANGE = re.compile(r"\b(\d{1,3}) ?[-\u2013~] ?(\d{1,3})[.:]?\s([A-KT](?: ?[A-KT]){1,19})\b")
_KEY_COLUMN = re.compile(r"(?:correct )?(?:answers?|answer\(s\)|key|response|option)(?: key)?|correct", re.IGNORECASE)
_SHORT_ANSWER = re.compile(r"\(?[a-kt]\)?\.?|true|false", re.IGNORECASE)
_PART = re.compile(r"\bPart [A-D]\b[:.]? ?|;")
_LEADS_NUMBER = re.compile(r"(?:paragraph|para\.?|line|page|stanza|p\.) $", re.IGNORECASE)


def turn_key_tables(lines: Sequence[Line]) -> Iterator[Line]:
    """A table with its numbers along the top and their keys below becomes a row for each question."""
    place = 0
    while place < len(lines):
        rows = _turned(*(line.text.strip().split("\t") for line in lines[place : place + 2]))
        yield from [replace(lines[place], text=row) for row in rows] or [lines[place]]
        place += 2 if rows else 1


def _turned(top: Sequence[str], below: Sequence[str] = ()) -> list[str]:
    numbers = [cell.strip("Q.") for cell in top[not value_of(top[0][:4]) :]]
    if not 1 < len(numbers) <= len(below) or not all(name.isdecimal() and len(name) < 4 for name in numbers):
        return []
    names, answers = below[: -len(numbers)], below[-len(numbers) :]
    is_named = any(_KEY_COLUMN.fullmatch(name.rstrip(":")) for name in names)
    are_words = not names and len(numbers) > 2 and not any(map(str.isdecimal, answers))
    is_run = all(int(earlier) + 1 == int(later) for earlier, later in pairwise(numbers))
    if not (is_run and (is_named or are_words or all(map(_SHORT_ANSWER.fullmatch, answers)))):
        return []
    return ["Answers"] * is_named + [f"{number}.\t{answer}" for number, answer in zip(numbers, answers, strict=True)]


def apply_keys(items: list[Item], blocks: Sequence[Block], notes: list[str], skipped: list[str]) -> list[Item]:
    """`items` are the questions since the last list. Where numbers start again in each section, they go in order."""
    items, rows = take_event_keys(items, _rows(blocks, skipped))
    numbers = _numbers_of(items)
    entries, others = _read_entries(rows, set(numbers))
    if not entries and others:
        letters = re.findall(r"[^\s,;.]+", " ".join(others))
        answers = letters if len(items) > 1 and all(map(_SHORT_ANSWER.fullmatch, letters)) else others
        if len(answers) == len(items):
            return [with_key(item, answer, notes) for item, answer in zip(items, answers, strict=True)]
        notes.append(
            f"The key has {len(answers)} answers with no numbers for {len(items)} questions, so it is not used."
        )
    skipped += others
    are_samples = any(block.kind is Kind.KEY_HEADING and is_no_key(block.text) for block in blocks)
    if len(set(numbers)) < len(numbers) and [number for number, _ in entries] == _count(len(items)):
        numbers = _count(len(items))  # the key counts on, where the questions start again
    numbers, entries = _join_parts(numbers, entries)
    waiting: defaultdict[str, deque[int]] = defaultdict(deque)
    for place, number in enumerate(numbers):
        waiting[number].append(place)
    for number, answer in entries:
        if waiting[number]:
            item = items[place := waiting[number].popleft()]
            answer = answer.removeprefix(item.question.text).strip(" \t-:") or ("" if item.keys else answer)
            if answer and (item.question.options or not are_samples):
                items[place] = with_key(item, answer, notes)
        elif number in numbers and not _SHORT_ANSWER.fullmatch(answer):
            skipped.append(f"{number}. {answer}")  # a second list, such as one of explanations
        else:
            notes.append(f"The key has an answer for question {number}, and there is no such question.")
    unkeyed = [number for number, places in waiting.items() if any(not items[place].key_text for place in places)]
    if entries and unkeyed:
        notes.append(f"The key has no answer for question {', '.join(unkeyed)}.")
    return items


def _numbers_of(items: Sequence[Item]) -> list[str]:
    """A question with no number has its place, unless another has that number."""
    printed = {item.number for item in items}
    return [
        item.number or (repr(item.question.text[:40]) if place in printed else place)
        for place, item in zip(_count(len(items)), items, strict=True)
    ]


def _join_parts(numbers: list[str], entries: list[Entry]) -> tuple[list[str], list[Entry]]:
    """Questions 7a and 7b may have their keys under one number: "7. A; C", or "7. Part A: A, Part B: C"."""
    whole = {number for number, _ in entries} - set(numbers)
    parted: list[Entry] = []
    for number, answer in entries:
        parted += [(number, each) for each in (_split_parts(answer) if number in whole else [answer])]
    return [number[:-1] if number[-1].isalpha() and number[:-1] in whole else number for number in numbers], parted


def _split_parts(answer: str) -> list[str]:
    """Where "Part B" or a semicolon divides them, a part may have several keys."""
    parts = [listed_names(part.strip(" ,")) for part in _PART.split(answer) if part.strip(" ,")]
    if not parts or not all(_SHORT_ANSWER.fullmatch(name) for part in parts for name in part):
        return [answer]
    return [", ".join(part) for part in parts] if len(parts) > 1 else parts[0]


def _count(length: int) -> list[str]:
    return [str(number) for number in range(1, length + 1)]


def _rows(blocks: Sequence[Block], skipped: list[str]) -> list[str]:
    """The list's lines without its headings."""
    rows: list[str] = []
    for block in blocks:
        rest = block.text.partition(":")[2].strip()
        has_entries = _NUMBER.match(rest) or _SHORT_ANSWER.fullmatch(re.split(r"[\s,;]", rest, maxsplit=1)[0])
        if block.kind is Kind.KEY_HEADING and (has_entries or "\t" not in block.text):
            rows += [rest] if has_entries else []
        elif block.kind in (Kind.HEADING, Kind.OPENER, Kind.EXERCISE) and not block.number:
            skipped.append(block.text)
        elif rows and not block.number and (block.is_beside or (block.runs_on and _NUMBER.match(rows[-1]))):
            rows[-1] += ("\t" if block.is_beside else " ") + block.text
        else:
            rows += [block.text, *(event.line.text for event in block.events)]
    return [row for each in rows for row in _RANGE.sub(_spell_out, each).split("\n") if row.strip()]


def _spell_out(found: re.Match[str]) -> str:
    """The entries of a range such as "1-5 BACDA"."""
    numbers, letters = range(int(found[1]), int(found[2]) + 1), found[3].replace(" ", "")
    if len(numbers) != len(letters):
        return found[0]
    return "\t".join(f"{number}. {letter}" for number, letter in zip(numbers, letters, strict=True))


def _read_entries(rows: Sequence[str], known: Collection[str]) -> tuple[list[Entry], list[str]]:
    """The numbered answers, and the other lines."""
    entries: list[Entry] = []
    others: list[str] = []
    header: list[str] = []
    for row in rows:
        cells = row.split("\t")
        columns = [place for place, name in enumerate(header) if _KEY_COLUMN.fullmatch(name)]
        found = list(_entries_in(row, known))
        if not found and len(cells) > 1 and any(map(_KEY_COLUMN.fullmatch, cells)):
            header = cells
        elif not found and entries and not entries[-1][1]:
            entries[-1] = entries[-1][0], row
        elif not found:
            others.append(row)
        elif len(columns) == 1 and len(cells) == len(header):
            entries.append((found[0][0], cells[columns[0]]))
        elif len(cells) > 2 and len(letters := list(filter(_SHORT_ANSWER.fullmatch, cells))) == 1 and header:
            entries.append((found[0][0], letters[0]))
        else:
            entries += found
    return [(number, answer) for number, answer in entries if answer], others


def _entries_in(row: str, known: Collection[str]) -> Iterator[Entry]:
    """A later number starts an entry only if it is written like the first, and comes next or in another column."""
    last: re.Match[str] | None = None
    for found in _NUMBER.finditer(row):
        if last is None and found.start():
            return
        if last is not None:
            step = value_of(found["number"]) - value_of(last["number"])
            if found.start() - last.end() > 20 * MOST_WORDS:
                break
            answer = row[last.end() : found.start()]
            is_next = step == 1 and answer.count(" ") <= MOST_WORDS and not _LEADS_NUMBER.search(answer)
            is_like = found["mark"].strip() == last["mark"].strip() and answer.count("(") <= answer.count(")")
            if not (is_like and (answer.strip() or last["part"]) and (is_next or (step > 0 and answer[-1] == "\t"))):
                continue
            yield _entry(last, answer, known)
        last = found
    if last is not None:
        yield _entry(last, row[last.end() :], known)


def _entry(found: re.Match[str], answer: str, known: Collection[str]) -> Entry:
    """In "2b", the letter is the answer unless a question is numbered so."""
    number, part = found["number"], found["part"] or ""
    if number + part in known:
        number, part = number + part, ""
    cells = f"{part} {answer}".strip(" \t,;|").split("\t")
    return number, next(filter(_SHORT_ANSWER.fullmatch, cells), cells[0])
