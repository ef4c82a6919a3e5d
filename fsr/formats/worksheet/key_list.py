"""The list of answers at the end of a worksheet."""

import re
from collections.abc import Sequence

from fsr.formats.worksheet import lines as patterns
from fsr.formats.worksheet.questions import with_key
from fsr.types import Item

MAX_HEADINGS = 5  # only the last few can head the list
_ENTRY = re.compile(
    r"(?:^|(?<=[\s,;]))(?:q(?:uestion)? ?)?(\d{1,3})(?:\s*[.):=\-\u2013]\s*(?!\d)|[.):]\s+|\s*(?=[a-jt]\b(?! \w\w)))",
    re.IGNORECASE,
)
_SHORT_ENTRIES = re.compile(r"(?:\d{1,3} ?[.):\-]?\s*\(?(?:[a-jt]|true|false)\)?[.,;\s]*)+", re.IGNORECASE)


def split_off_keys(lines: Sequence[str]) -> tuple[int, list[str]]:
    """The index of the line where the list starts, and its text. With no heading it is only numbers and letters."""
    headings = [(index, patterns.KEY_HEADING.fullmatch(line.lstrip("# "))) for index, line in enumerate(lines)]
    for index, found in [(index, found) for index, found in headings if index and found][-MAX_HEADINGS:]:
        rest = [line for line in [found["rest"] or "", *lines[index + 1 :]] if not patterns.EMPTY.fullmatch(line)]
        if rest and _is_list(rest, starts_on_heading=bool(found["rest"])):
            return index, rest
    start = len(lines)
    while start and (not lines[start - 1] or _SHORT_ENTRIES.fullmatch(lines[start - 1])):
        start -= 1
    rest = [line for line in lines[start:] if line]
    is_apart = bool(rest) and not lines[start]
    return (start, rest) if is_apart else (len(lines), [])


def apply_keys(items: list[Item], listed: Sequence[str], notes: list[str]) -> None:
    """Where numbers start again in each section, they are taken in order."""
    waiting: dict[str, list[int]] = {}
    for index, item in enumerate(items):
        waiting.setdefault(item.number or str(index + 1), []).append(index)
    if not any(map(_ENTRY.match, listed)):
        answers = _letters(listed) or list(listed)
        if len(answers) != len(items):
            notes.append(
                f"The key has {len(answers)} answers with no numbers for {len(items)} questions, so it is not used."
            )
            return
        listed = [
            f"{item.number or index + 1}. {answer}"
            for index, (item, answer) in enumerate(zip(items, answers, strict=True))
        ]
    for number, answer in _entries(listed):
        if waiting.get(number):
            index = waiting[number].pop(0)
            items[index] = with_key(items[index], answer, notes)
        else:
            notes.append(f"The key has an answer for question {number}, and there is no such question.")


def _is_list(lines: Sequence[str], *, starts_on_heading: bool) -> bool:
    """ "Key: B" is one question's key, and "Answers" may head a question's options."""
    if _ENTRY.match(lines[0]) or patterns.HEADING.fullmatch(lines[0]) or len(_letters(lines[:1])) > 1:
        return True
    return not starts_on_heading and not any(map(patterns.ends_question, lines))


def _entries(lines: Sequence[str]) -> list[tuple[str, str]]:
    entries: list[tuple[str, str]] = []
    for line in lines:
        starts: list[re.Match[str]] = []
        for found in _ENTRY.finditer(line):
            if (int(found[1]) > int(starts[-1][1]) and found.end() < len(line)) if starts else not found.start():
                starts += [found] if not starts or found.start() > starts[-1].end() else []
        if not starts and entries and line[0].islower():
            entries[-1] = entries[-1][0], f"{entries[-1][1]} {line}"
        ends = [*(found.start() for found in starts[1:]), len(line)]
        entries += [
            (found[1], line[found.end() : end].strip(" \t,;")) for found, end in zip(starts, ends, strict=False)
        ]
    return [(number, answer) for number, answer in entries if answer]


def _letters(lines: Sequence[str]) -> list[str]:
    words = re.findall(r"[^\s,;.]+", " ".join(lines))
    return words if all(len(word) == 1 for word in words) else []
