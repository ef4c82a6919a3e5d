from random import Random

import pytest

from fsr.formats import read_sheet
from tests.formats.rendering import worksheet, write_pdf, write_text, write_word


def essentials(item):
    key = item.key if item.question.options else item.answers and item.answers[0]
    return " ".join(item.story.split()), item.question.text, item.question.options, key


@pytest.mark.parametrize(
    ("name", "write", "count"), [("a.txt", write_text, 200), ("a.docx", write_word, 25), ("a.pdf", write_pdf, 60)]
)
def test_a_random_worksheet_in_a_random_layout_reads_back(tmp_path, name, write, count):
    for seed in range(count):
        random = Random(f"{name} {seed}")
        paragraphs, expected = worksheet(random)
        write(paragraphs, random, tmp_path / name)
        sheet = read_sheet(tmp_path / name)
        assert (list(map(essentials, sheet.items)), sheet.notes) == (expected, []), f"seed {seed}"
