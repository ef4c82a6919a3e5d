"""Ordinary input that once took minutes. The limits are in processor time, and about ten times what is needed."""

import openpyxl
import pytest
from fpdf import FPDF
from openpyxl.styles import Font

from fsr import LimitError, limits
from fsr.formats import read_items, read_sheet
from fsr.formats.worksheet import read_worksheet
from tests.test_patterns import processor_time_limit

ASKED = "Mo fed the duck.\n\n1. Who fed it?\nA. Mo\nB. Al\n\n"


@pytest.mark.parametrize(
    "text",
    [
        ASKED + " ".join(f"{number} B" for number in range(1, 40)) + " 40",
        ASKED + "c) y " * 10_000,
        ASKED + "Answers\n" + "1. a " * 10_000,
        ASKED + "Answers\n" + "1\t2\t3\n" * 2_000,
        ASKED + "\u2610 a " * 3_000,
        ASKED + " " * 100_000 + "x",
        "1. Who fed the\n" + "old duck by the pond and then the\n" * 3_000,
        "".join(f"{number % 1000}. Mo sat. Al ran.\n" for number in range(3_000)),
        "Mo sat. Al ran.\nPassage 2\n" * 1_500 + "1. Who sat?",
    ],
    ids=lambda text: text[-12:],
)
def test_typed_text(text):
    with processor_time_limit(5):
        read_worksheet(text)


def test_a_csv_of_1600_columns(tmp_path):
    header = ",".join(["story", "question", *(f"note {number}" for number in range(1_600))])
    (tmp_path / "wide.csv").write_text(header + ("\nMo sat.,Who sat?" + ",7" * 1_600) * 100)
    with processor_time_limit(5):
        assert len(read_items(tmp_path / "wide.csv")) == 100


def test_a_workbook_with_2000_empty_formatted_rows(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["story", "question"])
    workbook.active.append(["Mo sat.", "Who sat?"])
    for row in range(3, 2_003):
        workbook.active.cell(row, 16_384).font = Font(bold=True)
    workbook.save(tmp_path / "formatted.xlsx")
    with processor_time_limit(5):
        assert len(read_sheet(tmp_path / "formatted.xlsx", is_upload=True).items) == 1


@pytest.mark.parametrize("limit", ["MAX_PDF_PAGES", "MAX_PDF_CHARACTERS"])
def test_a_pdf_past_a_limit_is_refused(tmp_path, monkeypatch, limit):
    pdf = FPDF()
    pdf.set_font("helvetica")
    for _ in range(3):
        pdf.add_page()
        pdf.text(20, 99, "Mo sat.")
    pdf.output(tmp_path / "long.pdf")
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(LimitError, match="limit"):
        read_sheet(tmp_path / "long.pdf")
