"""CSV, TSV and Excel tables. The header is the first row that has a question column."""

import csv
import datetime
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from fsr import limits
from fsr.errors import InputError
from fsr.formats.archives import check_archive
from fsr.formats.rows import Row, find_field, plain_name, read_rows
from fsr.types import Item

Table = list[tuple[int, list[str]]]  # the rows that hold something, with their numbers
# Above the header, a cell this long is the story, and a shorter one a title.
SHORTEST_STORY = 120
HEADER_ROWS = 50  # the header is among the first so many
_NO_HEADER = 'It has no column named "question". Name the columns, such as: story, question, A, B, C, answer.'


def read_delimited(text: str, story: str = "", max_rows: int | None = None) -> list[Item]:
    """The separator is the one that splits the header into the most columns."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_UNPACKED_BYTES))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    headed = []
    for mark in ",;\t|":
        rows = _numbered(csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True))
        top = list(islice(rows, HEADER_ROWS))
        if (place := _header(top)) is not None:
            headed.append((len(top[place][1]), chain(top, rows)))
    if not headed:
        raise InputError(_NO_HEADER)
    return _read_table(limits.take_rows(max(headed, key=lambda pair: pair[0])[1], max_rows), story, "row")


def read_workbook(path: Path, story: str = "", max_rows: int | None = None) -> list[Item]:
    """Every visible sheet that has questions. Another sheet may hold the story."""
    import openpyxl

    check_archive(path)
    with path.open("rb") as file:
        workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
        tables = {}
        for sheet in (each for each in workbook.worksheets if each.sheet_state == "visible"):
            sheet.reset_dimensions()  # the recorded ones are often wrong
            rows = _numbered(map(_as_text, row) for row in sheet.iter_rows(values_only=True))
            tables[sheet.title] = limits.take_rows(rows, max_rows)
    for title, table in tables.items():
        if _header(table) is None and find_field([title], "story"):
            story = "\n\n".join(cell for _, row in table for cell in row if cell and not find_field([cell], "story"))
    headed = {title: table for title, table in tables.items() if _header(table) is not None}
    if not headed:
        raise InputError(_NO_HEADER)
    return [
        item
        for title, table in headed.items()
        for item in _read_table(table, story, f"sheet {title}, row" if len(headed) > 1 else "row")
    ]


def _numbered(rows: Iterable[Iterable[str]]) -> Iterator[tuple[int, list[str]]]:
    stripped = ([cell.strip() for cell in row] for row in rows)
    return ((number, row) for number, row in enumerate(stripped, start=1) if any(row))


def _header(table: Table) -> int | None:
    return next((place for place, (_, row) in enumerate(table[:HEADER_ROWS]) if find_field(row, "question")), None)


def _read_table(table: Table, story: str, unit: str) -> list[Item]:
    place = _header(table) or 0
    header, rows = table[place][1], []
    names = [name for name in map(plain_name, header) if name]
    if doubled := [name for name in names if names.count(name) > 1]:
        raise InputError(f'It has two columns named "{doubled[0]}". Give each its own name.')
    for number, row in table[place + 1 :]:
        if any(row[len(header) :]):
            surplus = InputError("It has more cells than the header. Put text that holds the separator in quotes.")
            rows.append(Row(f"{unit} {number}", surplus))
        elif row != header:
            rows.append(Row(f"{unit} {number}", dict(zip(header, row, strict=False))))
    return read_rows(rows, story=_story_above([row for _, row in table[:place]]) or story, is_table=True)


def _story_above(rows: Sequence[Sequence[str]]) -> str:
    cells = [cell for row in rows for cell in row if cell]
    if labels := [index for index, cell in enumerate(cells) if find_field([cell], "story")]:
        return "\n\n".join(cells[labels[0] + 1 :])
    first = next((index for index, cell in enumerate(cells) if len(cell) >= SHORTEST_STORY), len(cells))
    return "\n\n".join(cells[first:])


def _as_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime | datetime.time):
        return str(value).removesuffix(" 00:00:00").removesuffix(":00")
    return "" if value is None else str(value)
