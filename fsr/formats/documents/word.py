"""The lines of a Word file, as Word shows them with all changes accepted."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

import docx
from docx.oxml import parse_xml

from fsr.formats.archives import check_archive
from fsr.formats.documents.grids import read_grid
from fsr.formats.documents.lines import GAP, LONGEST_LABEL, Document, Line, Type
from fsr.formats.documents.word_styles import Element, Lists, Styles, W, value_of
from fsr.formats.text import split_lines

_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "Fallback", "rt"}  # a fallback repeats a text box
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_BOX, _TICKED_BOX, _TICK = "\u2610", "\u2612", "\u2713"
_WINGDINGS = {0xFC: _TICK, 0xFD: _TICKED_BOX, 0xFE: _TICKED_BOX, 0x78: _TICKED_BOX, 0xE0: "\u2192", 0x20: " "}
_LOOKS = ("b", "u", "highlight", "color")
_MARGINS = ("/header", "/footer", "/footnotes", "/endnotes")


def read_word(path: Path) -> Document:
    check_archive(path)
    with path.open("rb") as file:
        document = docx.Document(file)
    parts = [(each.reltype, each.target_part) for each in document.part.rels.values() if not each.is_external]
    numbering = next((parse_xml(part.blob) for kind, part in parts if kind.endswith("/numbering")), None)
    styles = Styles(document.styles.element)
    reader = _Reader(styles, Lists(numbering, styles), document.element.body)
    lines = list(reader.read(document.element.body))
    margins = [line for kind, part in parts if kind.endswith(_MARGINS) for line in reader.read(parse_xml(part.blob))]
    return Document([*(replace(line, is_furniture=True) for line in margins), *lines])


class _Run(NamedTuple):
    text: str
    type: Type
    look: tuple[str, ...]  # its weight, underline, highlight and colour, where it has any


class _Reader:
    def __init__(self, styles: Styles, lists: Lists, body: Element) -> None:
        self._styles, self._lists = styles, lists
        runs = [run for each in body.iter(f"{W}p") for run in self._runs(each)]
        self._body_type = Type.commonest((run.type, run.text) for run in runs)
        looks = Counter[tuple[str, ...]]()
        for run in runs:
            looks[run.look] += len(run.text)
        self._plain_looks = {(), *(look for look, _ in looks.most_common(1))}

    def read(self, parent: Element) -> Iterator[Line]:
        for element in _find(parent, "p", "tbl"):
            if _name(element) == "p":
                yield from self._paragraph(element)
            else:
                rows = (row for row in _find(element, "tr") if row.find(f"{W}trPr/{W}del") is None)
                yield from read_grid([[list(self.read(cell)) for cell in _find(row, "tc")] for row in rows])

    def _paragraph(self, paragraph: Element) -> Iterator[Line]:
        runs = list(self._runs(paragraph))
        text = "".join(run.text for run in runs).strip()
        is_removed = not text and any(
            paragraph.find(f"{W}pPr/{W}rPr/{W}{mark}") is not None for mark in ("del", "moveFrom", "vanish")
        )
        label = "" if is_removed else self._lists.next_label(paragraph)
        is_prominent = self._styles.is_heading(paragraph) or all(
            run.type.stands_out_from(self._body_type) for run in runs if run.text.strip()
        )
        plain = dropwhile(lambda run: run.look not in self._plain_looks or not run.text.strip(), reversed(runs))
        is_stressed = len("".join(run.text for run in plain).strip()) <= min(LONGEST_LABEL, len(text) - 1)
        before = GAP
        for written in split_lines(f"{label}\t{text}"):
            if written.strip():
                yield Line(written.strip(), before, is_prominent=is_prominent, is_stressed=is_stressed)
            before = "\n" if written.strip() else GAP
        for box in _find(paragraph, "txbxContent"):
            yield from self.read(box)

    def _runs(self, paragraph: Element) -> Iterator[_Run]:
        is_first = True
        for run in _find(paragraph, "r"):
            setting = self._styles.of_run(run, paragraph)
            if setting.get("vanish"):
                continue
            text = "".join(map(_text, _find(run, "t", "sym", "checkBox", "txbxContent", *_CHARACTERS)))
            if setting.get("rFonts", "").startswith("Wingdings"):
                text = "".join(_symbol(ord(each)) if each < "\u0100" or each > "\uf000" else each for each in text)
            elif setting.get("u") and text.isspace() and text != " ":
                text = "_____"  # a blank to fill
            elif setting.get("vertAlign") == "superscript" and text.strip().isdecimal() and is_first:
                text += "\t"  # a paragraph's number
            is_first = is_first and not text.strip()
            size = setting.get("sz", "")
            look = tuple(name + setting[name] for name in _LOOKS if setting.get(name, "") not in ("", "auto", "000000"))
            yield _Run(text, Type(int(size) / 2 if size.isdecimal() else 10, bool(setting.get("b"))), look)


def _find(parent: Element, *names: str) -> Iterator[Element]:
    """The outermost visible elements of these names, through links, insertions and content controls."""
    for child in parent:
        if (name := _name(child)) in names:
            yield child
        elif name not in _UNSEEN:
            yield from _find(child, *names)


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _text(element: Element) -> str:
    name = _name(element)
    if name == "sym":
        code = int(element.get(f"{W}char", "20"), 16)
        return _symbol(code) if "dings" in element.get(f"{W}font", "") or code > 0xF000 else chr(code)
    if name == "checkBox":
        states = [value_of(found) for tag in ("checked", "default") for found in element.findall(W + tag)]
        return _TICKED_BOX if states and states[0] else _BOX
    return (element.text or "") if name == "t" else _CHARACTERS.get(name, "")


def _symbol(code: int) -> str:
    """On a worksheet, nearly every other symbol is a box or a bubble to tick."""
    return _WINGDINGS.get(code & 0xFF, _BOX)
