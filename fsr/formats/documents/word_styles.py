"""What a Word file works out as it shows a paragraph: the settings it inherits, and its list label."""

import re
from string import ascii_lowercase
from typing import Any

Element = Any  # lxml's
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
DEEPEST_STYLE = 20
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def value_of(element: Element) -> str:
    """A setting's value. One that is switched off is empty."""
    value = element.get(f"{W}val") or element.get(f"{W}ascii") or "on"
    return "" if value in ("0", "false", "off", "none") else value


def _get(parent: Element, *path: str) -> str | None:
    found = parent.find("/".join(W + name for name in path))
    return None if found is None else found.get(f"{W}val")


def _settings(parent: Element) -> dict[str, str]:
    return {str(each.tag).removeprefix(W): value_of(each) for each in parent.iterfind(f"{W}rPr/*")}


class Styles:
    def __init__(self, styles: Element) -> None:
        self._by_id = {style.get(f"{W}styleId"): style for style in styles.iter(f"{W}style")}
        self._defaults = next(map(_settings, styles.iter(f"{W}rPrDefault")), {})
        self._inherited: dict[tuple[str | None, ...], dict[str, str]] = {}

    def of_paragraph(self, paragraph: Element, *path: str) -> str | None:
        owners = [paragraph, *self._chain(_get(paragraph, "pPr", "pStyle"))]
        return next((value for owner in owners if (value := _get(owner, *path)) is not None), None)

    def of_run(self, run: Element, paragraph: Element) -> dict[str, str]:
        names = _get(paragraph, "pPr", "pStyle") or "Normal", _get(run, "rPr", "rStyle")
        if names not in self._inherited:
            styles = [style for name in names for style in reversed(self._chain(name))]
            self._inherited[names] = self._defaults | {
                name: value for style in styles for name, value in _settings(style).items()
            }
        return self._inherited[names] | _settings(run)

    def is_heading(self, paragraph: Element) -> bool:
        return (self.of_paragraph(paragraph, "name") or "").lower().startswith(("heading", "title", "subtitle"))

    def _chain(self, name: str | None) -> list[Element]:
        """A style, and those that it is based on."""
        chain: list[Element] = []
        while name in self._by_id and len(chain) < DEEPEST_STYLE:
            chain.append(self._by_id[name])
            name = _get(chain[-1], "basedOn")
        return chain


class Lists:
    """Word's automatic numbering. Lists that share a definition share its counters, unless one sets a new start."""

    def __init__(self, numbering: Element | None, styles: Styles) -> None:
        elements = [] if numbering is None else list(numbering)
        self._styles = styles
        self._lists = {each.get(f"{W}numId"): each for each in elements if each.tag == f"{W}num"}
        definitions = [each for each in elements if each.tag == f"{W}abstractNum"]
        by_style = {name: each for each in definitions if (name := _get(each, "styleLink"))}
        self._definitions = {
            each.get(f"{W}abstractNumId"): by_style.get(_get(each, "numStyleLink") or "", each) for each in definitions
        }
        self._counters: dict[Element, dict[int, int]] = {}
        self._begun: set[tuple[Element, int]] = set()

    def next_label(self, paragraph: Element) -> str:
        own = self._lists.get(self._styles.of_paragraph(paragraph, "pPr", "numPr", "numId"))
        if own is None or (definition := self._definitions.get(_get(own, "abstractNumId"))) is None:
            return ""
        depth = int(self._styles.of_paragraph(paragraph, "pPr", "numPr", "ilvl") or 0)
        levels = {int(each.get(f"{W}ilvl")): each for owner in (definition, own) for each in owner.iter(f"{W}lvl")}
        if depth not in levels:
            return ""
        counters = {level: count for level, count in self._counters.get(definition, {}).items() if level <= depth}
        restart = _get(own, f"lvlOverride[@{W}ilvl='{depth}']", "startOverride")
        if restart is not None and (own, depth) not in self._begun:
            counters[depth] = int(restart)
        else:
            counters[depth] = counters[depth] + 1 if depth in counters else int(_get(levels[depth], "start") or 1)
        self._begun.add((own, depth))
        self._counters[definition] = counters
        if _get(levels[depth], "numFmt") == "bullet":
            return "\u2022"

        def spell(found: re.Match[str]) -> str:
            level = int(found[1]) - 1
            return _spell(counters.get(level, 1), _get(levels.get(level, levels[depth]), "numFmt") or "")

        return re.sub(r"%(\d)", spell, _get(levels[depth], "lvlText") or "")


def _spell(count: int, form: str) -> str:
    if form.endswith("Letter"):
        text = ascii_lowercase[(count - 1) % 26]
    elif form.endswith("Roman") and count < 40:
        text = "x" * (count // 10) + _ROMAN_UNITS[count % 10]
    else:
        text = "" if form == "none" else str(count)
    return text.upper() if form.startswith("upper") else text
