"""The cells of an Excel workbook, as text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import compress, repeat
from operator import is_not
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL

from fsr.formats.archives import check_archive
from fsr.formats.tables.number_formats import as_shown

Rows = Iterator[list[tuple[int, str]]]  # each cell with its column


@contextmanager
def open_sheets(path: Path) -> Iterator[Iterator[tuple[str, Rows]]]:
    """The title and rows of each visible sheet. Rows are read as they are taken."""
    check_archive(path)
    with path.open("rb") as file:
        workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
        yield ((sheet.title, _rows(sheet)) for sheet in workbook.worksheets if sheet.sheet_state == "visible")


def _rows(sheet: Any) -> Rows:
    sheet.reset_dimensions()  # the recorded ones are often wrong
    for row in sheet.iter_rows():
        yield [
            (cell.column, as_shown(cell.value, cell.number_format)) for cell in _stored(row) if cell.value is not None
        ]


def _stored(row: Sequence[Any]) -> Iterator[Any]:
    """One formatted cell in the last column gives a row 16,384 cells, too many to look at one by one in Python."""
    return compress(row, map(is_not, row, repeat(EMPTY_CELL)))
