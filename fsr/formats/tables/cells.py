"""Cells that hold a list: as JSON, pandas or NumPy write one, or with separators."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

from fsr.errors import InputError
from fsr.formats.worksheet.labels import follows, read_label

_QUOTED = r"""'(?:\\.|[^\\'])*+'|"(?:\\.|[^\\"])*+\""""
_ELEMENT = re.compile(rf"[\s,]*+({_QUOTED}|-?\d[\d.]*+)")
_LIST = re.compile(r"""\{?(?:.{0,200}?['"]text['"]: (?:array\()?)?\[""")


def read_list(cell: str) -> list[Any] | None:
    """The list in `["a", "b"]`, `['a' 'b']` or `{'text': array(['a', 'b']), ...}`. None for any other text."""
    if not cell.startswith(("[", "{")):
        return None
    with suppress(ValueError, RecursionError):
        listed = json.loads(cell)
        if isinstance(listed := listed.get("text") if isinstance(listed, dict) else listed, list):
            return listed
    if not (found := _LIST.match(cell)):
        return None
    elements, end = [], found.end()
    with suppress(ValueError, SyntaxError):
        while found := _ELEMENT.match(cell, end):
            elements.append(ast.literal_eval(found[1]))
            end = found.end()
        rest = cell[end:].strip(", \n")
        if rest == "]" or (rest.startswith("]") and cell.startswith("{")):
            return elements
    return None


def split_options(cell: str) -> list[Any]:
    if (listed := read_list(cell.strip())) is not None:
        return listed
    separator = next((mark for mark in "\n|;" if mark in cell.strip()), None)
    if separator is None:
        raise InputError('"options" must be a list of texts, or be separated by |, ; or line breaks.')
    options = [each.strip() for each in cell.split(separator) if each.strip()]
    labels = [label for each in options if (label := read_label(each)) and label.is_letter and not label.is_bare]
    names = [label.name for label in labels]
    if len(labels) == len(options) and names[:1] in (["a"], ["A"]) and all(map(follows, names, names[1:])):
        return [each[label.width :] for each, label in zip(options, labels, strict=True)]
    return options
