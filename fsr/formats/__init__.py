"""The files that stories and questions come in. The page and the command line both read them through here."""

from pathlib import Path

from fsr import limits
from fsr.errors import InputError
from fsr.formats.archives import read_gzip
from fsr.formats.documents import read_lines
from fsr.formats.fairytaleqa import is_fairytaleqa, read_fairytaleqa
from fsr.formats.faults import naming_faults
from fsr.formats.mctest import is_mctest, read_mctest
from fsr.formats.sheet import Sheet
from fsr.formats.tables import read_delimited, read_workbook
from fsr.formats.tables.json_files import read_json
from fsr.formats.text import read_text
from fsr.formats.worksheet import read_worksheet
from fsr.types import Item

DOCUMENTS = (".txt", ".md", ".gift", ".docx", ".pdf")
TABLES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson")


def read_sheet(path: Path, story: str = "", *, is_upload: bool = False) -> Sheet:
    """`story` serves the questions that the file gives no story for. An upload has the page's limits."""
    ending, max_rows = path.suffix.lower(), limits.MAX_UPLOAD_ROWS if is_upload else None
    with naming_faults(path):
        if ending in DOCUMENTS:
            document = read_lines(path, limits.MAX_WORKSHEET_CHARACTERS if is_upload else None)
            return read_worksheet(document, fallback_story=story, is_limited=is_upload)
        if path.name.lower().endswith((".jsonl.gz", ".json.gz")):
            return read_json(read_gzip(path), story, max_rows)
        if ending not in TABLES:
            raise InputError(f"Questions are read from {', '.join(DOCUMENTS + TABLES)}. Save it as one of those.")
        return _read_table(path, ending, story, max_rows)


def read_items(path: Path, story: str = "") -> list[Item]:
    if not (items := read_sheet(path, story).items):
        raise InputError(f"{path} holds no questions.")
    return items


def _read_table(path: Path, ending: str, story: str, max_rows: int | None) -> Sheet:
    if ending == ".xlsx":
        return read_workbook(path, story, max_rows)
    text = read_text(path)
    if "json" in ending:
        return read_json(text, story, max_rows)
    if ending == ".tsv" and is_mctest(text):
        return Sheet.of(read_mctest(path))
    return Sheet.of(read_fairytaleqa(path)) if is_fairytaleqa(path) else read_delimited(text, story, max_rows)
