"""FairytaleQA: a tale's questions in one CSV file, and its sections in another."""

import csv
import io
from pathlib import Path

from fsr.errors import InputError
from fsr.formats.text import read_text
from fsr.types import Item, Question

QUESTIONS_ENDING = "-questions.csv"


def is_fairytaleqa(path: Path) -> bool:
    return path.name.endswith(QUESTIONS_ENDING) and "cor_section" in read_text(path).partition("\n")[0]


def read_fairytaleqa(path: Path) -> list[Item]:
    """A question's story is the sections that it cites. The key is the first answer of each of its annotators."""
    tale = path.name.removesuffix(QUESTIONS_ENDING)
    folder = path.resolve().parent
    places = [folder, folder.parent.parent / "section-stories" / folder.name, folder.parent / "section-stories"]
    story = next((file for place in places if (file := place / f"{tale}-story.csv").is_file()), None)
    if story is None:
        raise InputError(f"Its tale, {tale}-story.csv, is neither beside it nor in the section-stories folder.")
    try:
        sections = {row["section"].strip(): row["text"] for row in _rows(story)}
        return [
            Item(
                "\n\n".join(sections[number.strip()] for number in row["cor_section"].split(",")),
                Question(row["question"]),
                id=f"{tale}.{row['question_id']}",
                answers=tuple(text for name in ("answer1", "answer4") if (text := (row.get(name) or "").strip())),
                kind=row["ex-or-im1"].strip(),
                source=tale,
            )
            for row in _rows(path)
        ]
    except (KeyError, AttributeError, csv.Error) as error:
        raise InputError(f"It looks like FairytaleQA, but lacks the column or section {error}.") from error


def _rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(read_text(path), newline="")))
