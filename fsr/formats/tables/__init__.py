"""CSV, TSV and Excel tables. The header is the first row that has a question column."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from fsr import limits
from fsr.errors import InputError
from fsr.formats.documents.lines import GAP, Document, Line, ends_sentence
from fsr.formats.formulas import without_formula_guard
from fsr.formats.sheet import Sheet
from fsr.formats.tables.columns import column_of, is_hint, plain_name
from fsr.formats.tables.rows import Row, read_rows
from fsr.formats.worksheet import read_worksheet
from fsr.formats.worksheet.kinds import is_instruction, speaks_of_test
from fsr.formats.worksheet.stories import content_words
from fsr.formats.worksheet.wording import sentences

Cells = dict[int, str]  # those that hold something, by column
Table = list[tuple[int, Cells]]  # the rows that hold something, with their numbers
HEADER_ROWS = 50  # the header is among the first so many
_LINK = re.compile(r"story|passage|article|^text|^title", re.IGNORECASE)  # a column that names a story
_NO_HEADER = 'It has no column named "question". Name the columns, such as: story, question, A, B, C, answer.'


def read_delimited(text: str, story: str = "", max_rows: int | None = None) -> Sheet:
    """The separator is the one that gives the header the most columns with known names."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_UNPACKED_BYTES))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    ranked = []
    for mark in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True)
        rows = _numbered(
            ((place, without_formula_guard(cell)) for place, cell in enumerate(row) if cell) for row in reader
        )
        top = list(islice(rows, HEADER_ROWS))
        names = [] if (place := _header(top)) is None else list(top[place][1].values())
        cells = len(names) or sum(len(row) > 1 for _, row in top)
        ranked.append(((sum(bool(column_of(name)) for name in names), cells), chain(top, rows)))
    table = limits.take_rows(max(ranked, key=lambda pair: pair[0])[1], max_rows)
    return (
        _read_as_worksheet(table, story, max_rows) if _header(table) is None else _read_table(table, story, "row", {})
    )


def read_workbook(path: Path, story: str = "", max_rows: int | None = None) -> Sheet:
    """Every visible sheet that has questions. Another sheet may hold the story."""
    from fsr.formats.tables.excel import open_sheets

    with open_sheets(path) as sheets:
        tables = {title: limits.take_rows(_numbered(rows), max_rows) for title, rows in sheets}
    headed = {title: table for title, table in tables.items() if _header(table) is not None}
    if not headed:
        return _read_as_worksheet([row for table in tables.values() for row in table], story, max_rows)
    unread, stories = [], dict[str, str]()
    for title, table in tables.items():
        if title not in headed and (listed := _stories_by_name(table)):
            stories |= listed
        elif title not in headed and _is_named(title, "story"):
            story = "\n\n".join(cell for _, row in table for cell in row.values() if not _is_named(cell, "story"))
        elif title not in headed and table:
            unread.append(f'The sheet "{title}" is not read: it has no column named "question".')
    read = [
        _read_table(table, story, f"sheet {title}, row" if len(headed) > 1 else "row", stories)
        for title, table in headed.items()
    ]
    return Sheet.of(
        [item for sheet in read for item in sheet.items],
        [*unread, *(note for sheet in read for note in sheet.notes)],
        [line for sheet in read for line in sheet.skipped],
    )


def _read_as_worksheet(table: Table, story: str, max_rows: int | None) -> Sheet:
    """With no header, one or two columns may be a worksheet typed into cells, or a question and its key in each row."""
    if all(len(row) < 3 for _, row in table):
        texts = [
            ("\tAnswer: " if next(iter(row.values())).endswith("?") else "\t").join(row.values()) for _, row in table
        ]
        document = Document([Line(line, GAP) for text in texts for line in text.split("\n") if line.strip()])
        if max_rows:
            limits.check_length(document.text, "The document", limits.MAX_WORKSHEET_CHARACTERS)
        sheet = read_worksheet(document, fallback_story=story, is_limited=bool(max_rows))
        if len(sheet.items) > 1:
            return replace(
                sheet, notes=['It has no column named "question", so it is read as a worksheet.', *sheet.notes]
            )
    raise InputError(_NO_HEADER)


def _stories_by_name(table: Table) -> dict[str, str]:
    """In a table of stories, each one by its other cells, such as its id and title."""
    names = [place for _, row in table[:1] for place, name in row.items() if _is_named(name, "story")]
    if not names or any(len(row) < 2 for _, row in table) or any(map(_is_prose, table[0][1].values())):
        return {}
    column = max(names, key=lambda place: sum(len(row.get(place, "")) for _, row in table))
    return {name: row[column] for _, row in table[1:] if column in row for name in row.values()}


def _numbered(rows: Iterable[Iterable[tuple[int, str]]]) -> Iterator[tuple[int, Cells]]:
    filled = ({place: text for place, cell in row if (text := cell.strip())} for row in rows)
    return ((number, row) for number, row in enumerate(filled, start=1) if row)


def _is_named(name: str, field: str) -> bool:
    return (column := column_of(name)) is not None and column.field == field


def _header(table: Table) -> int | None:
    """A title such as "Question: what do bees eat?" is no header, if a row below names more columns."""
    known = {
        place: len({column.field for name in row.values() if (column := column_of(name))})
        for place, (_, row) in enumerate(table[:HEADER_ROWS])
        if any(_is_named(name, "question") for name in row.values())
    }
    return next((place for place, count in known.items() if count > 1), next(iter(known), None))


def _read_table(table: Table, story: str, unit: str, stories: Mapping[str, str]) -> Sheet:
    """A row may give its story as one of the names in `stories`."""
    place = _header(table) or 0
    header = table[place][1]
    rows: list[Row] = []
    counts = Counter(plain_name(name) for name in header.values() if column_of(name))
    if doubled := [name for name, count in counts.items() if count > 1]:
        raise InputError(f'It has two columns named "{doubled[0]}". Give each its own name.')
    above, skipped = _story_above([cell for _, row in table[:place] for cell in row.values()])
    if speaks_of_test(above) and not _is_asked_about(above, table[place + 1 :]):  # a template's notes
        above, skipped = "", skipped + above.split("\n\n")
    story = above or story or (next(iter(stories.values())) if len(set(stories.values())) == 1 else "")
    last = max(header)
    for number, row in table[place + 1 :]:
        is_rule = not any(map(str.isalnum, "".join(row.values())))
        if is_rule or (not rows and sum(map(is_hint, row.values())) > 1):
            skipped.append(" ".join(row.values()))
        elif max(row) > last:
            surplus = InputError("It has more cells than the header. Put text that holds the separator in quotes.")
            rows.append(Row(f"{unit} {number}", surplus))
        elif row != header:
            fields = {header[place]: cell for place, cell in row.items() if place in header}
            named = [stories[cell] for name, cell in fields.items() if cell in stories and _LINK.search(name)]
            rows.append(Row(f"{unit} {number}", fields | {"story": named[0]} if named else fields))
    sheet = read_rows(rows, story=story, is_table=True)
    return Sheet.of(sheet.items, sheet.notes, skipped + sheet.skipped)


def _story_above(cells: Sequence[str]) -> tuple[str, list[str]]:
    """The story among the cells above the header, and the others: titles, and a template's instructions."""
    prose = [place for place, cell in enumerate(cells) if _is_prose(cell)]
    labels = [place + 1 for place, cell in enumerate(cells) if _is_named(cell, "story") and len(cell.split()) < 3]
    start = min(labels + prose, default=len(cells))
    end = prose[-1] + 1 if prose else len(cells)
    others = [*cells[:start], *filter(is_instruction, cells[start:end]), *cells[max(start, end) :]]
    return "\n\n".join(cell for cell in cells[start:end] if not is_instruction(cell)), others


def _is_asked_about(text: str, rows: Table) -> bool:
    words = content_words(text)
    return 3 * sum(bool(words & content_words(" ".join(row.values()))) for _, row in rows) > len(rows)


def _is_prose(cell: str) -> bool:
    is_statement = ends_sentence(cell) and not cell.endswith(("!", "?"))  # "Quiz time!" is a title
    return (is_statement or len(sentences(cell)) > 1 or cell.count("\n") > 1) and not is_instruction(cell)
