"""The number, letter or bullet that a line starts with, and the lines that hold several."""

import re
import unicodedata
from dataclasses import dataclass, replace
from itertools import pairwise

from fsr.formats.documents.lines import Line

BULLET, BOX, NAMED = "\u2022", "\u2610", "Question"
LINE_STEP = 5  # most tests number every fifth line
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
# Tests letter every other question from F, and often leave out I.
_SUCCESSIVE = {*pairwise("abcdefghijk"), ("h", "j"), *pairwise(_ROMAN)}
_FIRSTS = ("a", "e", "f", "i", "1")

_BOXES = r"\u2610\u25a1\u25a2\u25cb\u25ef\u25fb\u274f\u2751\u2b1c\u26aa\uf06f\uf0a8\uf071"
_MARK = (
    r"(?:[-*+] )?\[(?P<tick>[ xX*\u2713]?)\]|\((?P<dot>[*\u2022]|\s{0,8})\)"
    rf"|(?P<box>[{_BOXES}])|(?P<ticked>[\u2611\u2612\u2705\u25c9])"
    r"|[-*+\u2013](?=\s)|o(?=\t)|[\u2022\u25e6\u25cf\u25aa\u25a0\u25ba\u27a2\u00b7\uf0b7\uf0a7]"
)
_NAME = (
    r"(?P<star>[*\u2713\u2714] ?)?(?:(?P<circled>[\u2460-\u2473\u24b6-\u24bf\u24d0-\u24d9])"
    r"|(?P<open>[(\[\uff08])?(?P<name>S?[0-9]{1,3}[a-f]?|[ivx]{2,4}|[IVX]{2,4}|[a-kvA-KV])"
    r"(?P<close>\.\)|[)\]\uff09\uff0e\u3001]|(?<=\d)[.:](?!\d)|(?<!\d)[.:](?![a-zA-Z]\.)| [-\u2013](?=\s)|(?=\s|$)))"
)
_QUESTION = (
    r"(?i:(?:question|item|q|no\.|#)\.? ?#?(?P<number>[0-9]{1,3}[a-f]?)\b(?: ?[.):\-\u2013])?|(?:question|q) ?:)"
)
_LABEL = re.compile(
    rf"\s*+(?:_{{2,}}+\s*+)?(?:(?P<mark>{_MARK})\s*+)?(?:(?P<named>{_QUESTION})|{_NAME})?(?P<space>\s*)"
)
_INSIDE = re.compile(rf"(?<=[\s?])(?:[{_BOXES}\u2611\u2612]|{_NAME})")
_KEY_AT_END = re.compile(r"(?<=[\s(\[])(?:correct answer|answer|ans) ?[:=]", re.IGNORECASE)


@dataclass(frozen=True)
class Label:
    name: str  # "3", "3a", "B" or "ii"; empty for a bullet, and after a bare "Q:"
    style: str  # the first label of a list like its own: "1.", "(a)", "A"; or BULLET, BOX or NAMED
    width: int  # the characters that it takes up, with the space around it
    is_ticked: bool = False
    is_apart: bool = False  # more than a space follows it

    @property
    def is_number(self) -> bool:
        return self.style == NAMED or "1" in self.style

    @property
    def is_letter(self) -> bool:
        return bool(self.name) and not self.is_number

    @property
    def is_bare(self) -> bool:
        """With no dot or bracket, it may as well be the first word of a sentence."""
        return self.style in ("1", "a", "A")

    @property
    def is_first(self) -> bool:
        return self.name.lower() in _FIRSTS


def read_label(text: str) -> Label | None:
    found = _LABEL.match(text)
    assert found  # every part is optional
    name = found["name"] or unicodedata.normalize("NFKC", found["circled"] or "")
    is_ticked = bool(found["star"] or found["ticked"] or (found["tick"] or found["dot"] or "").strip())
    is_apart = len(found["space"]) > 1 or found["space"] == "\t"
    if found["named"]:
        return Label(found["number"] or "", NAMED, found.end())
    if name and (found["close"] != "" or not (found["mark"] or found["open"]) or is_apart):
        first = "1" if value_of(name) or name == "0" else "A" if name.isupper() else "a"
        style = f"({first})" if found["circled"] else f"{found['open'] or ''}{first}{found['close']}"
        return Label(name, style, found.end(), is_ticked, is_apart)
    if found["mark"]:
        is_box = any(found[part] is not None for part in ("tick", "dot", "box", "ticked"))
        return Label("", BOX if is_box else BULLET, found.end("mark"), is_ticked and not found["star"])
    return None


def value_of(name: str) -> int:
    """The number in a label's name, or 0."""
    return int("".join(filter(str.isdecimal, name)) or 0)


def follows(earlier: str, later: str) -> bool:
    if value_of(later):
        return value_of(later) == value_of(earlier) + 1 or (later[:-1] == earlier[:-1] and later[-1] > "a")
    return (earlier.lower(), later.lower()) in _SUCCESSIVE


def split_line(line: Line) -> list[Line]:
    """A line that holds a run of options, or ends in a key, as one line for each. Joined, they give the line again."""
    text = line.text
    starts = _run_in(text)
    key = _KEY_AT_END.search(text, starts[-1] if starts else 0)
    if key and (before := text[: key.start()].rstrip(" \t([")) and (starts or read_label(text) or "?" in before):
        is_apart = text[len(before) : key.start()] != " " or before.endswith((*"?._",)) or key[0].isupper() or starts
        starts += [key.start() - (text[key.start() - 1] in "([")] if is_apart else []
    parts, space = [], line.before
    for start, end in pairwise([0, *starts, len(text)]):
        part = text[start:end].rstrip() if end < len(text) else text[start:]
        parts.append(replace(line, text=part, before=space, is_wrapped=line.is_wrapped and not start))
        space = text[start + len(part) : end]
    return parts


def _run_in(text: str) -> list[int]:
    """Where later labels stand in a line. They must share a style and be in order, so "Mr. B. Smith" holds none."""
    own = read_label(text)
    runs: dict[str, list[tuple[int, Label]]] = {own.style: [(0, own)]} if own else {}
    for found in _INSIDE.finditer(text, own.width if own else 0):
        start = found.start()
        if (label := read_label(text[start : start + 16])) is None:
            continue
        is_apart = text[start - 1] == "\t" or text[max(start - 2, 0) : start].isspace()
        if (run := runs.get(label.style)) is None:
            after_stem = text[max(start - 4, 0) : start].rstrip().endswith((*"?:._\u2026\u2014",))
            is_clear = is_apart or (not label.is_bare and (after_stem or (label.is_letter and label.style[-1] in ")]")))
            if label.style == BOX or (label.name in ("a", "A", "F", "1", "i") and is_clear and label.style != "1"):
                runs[label.style] = [(start, label)]
        elif start > run[-1][0] + run[-1][1].width - 1:
            last = run[-1][1].name
            is_next = follows(last, label.name) and not label.is_bare and label.style not in ("1.", "1:")
            if label.style == BOX or is_next or (is_apart and label.style != "1" and label.name > last):
                run.append((start, label))
    longest = max(runs.values(), key=len, default=[])
    is_run = len(longest) > 1 and not (longest[-1][1].style == BOX and longest[-1][0] == len(text.rstrip()) - 1)
    return [start for start, _ in longest if start] if is_run else []
