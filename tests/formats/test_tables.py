import csv
import gzip
import io
import json

import openpyxl
import pytest

from fsr import InputError, Question, Result
from fsr.formats import read_items
from fsr.types import Evidence, Item, Option
from fsr.worksheets.answer_sheet import AnsweredItem
from fsr.worksheets.exports import EXPORTS

STORY = 'Zoë said, "Hi; sit."\nMo sat.'
EXPECTED = [(STORY, "Who sat?", ("Zoë", "Mo"), 1), (STORY, "How many spoke?", ("1", "2"), 0)]
TABLES = {
    "lettered columns": [["Story", "Question", "A", "B", "C", "Answer"], [STORY, "Who sat?", "Zoë", "Mo", "", "b"], [STORY, "How many spoke?", "1", "2", "", "A"]],
    "the story once": [["Reading quiz"], [], ["passage", "QUESTION", "Option 1", "Option 2", "Correct Answer"], [STORY, "Who sat?", "Zoë", "Mo", "2"], [], ["", "How many spoke?", "1", "2", "1"]],
    "the story above": [["Story", STORY], ["question", "choices", "key"], ["Who sat?", "Zoë | Mo", "Mo"], ["How many spoke?", "['1', '2']", "1"]],
}  # fmt: skip


def essentials(items):
    return [(item.story, item.question.text, item.question.options, item.key) for item in items]


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")])
def test_delimited(tmp_path, table, separator, encoding):
    with (tmp_path / "quiz.CSV").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(TABLES[table])
    assert essentials(read_items(tmp_path / "quiz.CSV")) == EXPECTED


@pytest.mark.parametrize("table", TABLES)
def test_excel(tmp_path, table):
    workbook = openpyxl.Workbook()
    sheet = workbook.create_sheet("Quiz")
    for row in TABLES[table]:
        sheet.append([float(cell) if cell.isdigit() else cell for cell in row])
    workbook.save(tmp_path / "quiz.xlsx")
    assert essentials(read_items(tmp_path / "quiz.xlsx")) == EXPECTED


@pytest.mark.parametrize(
    "content",
    [
        [
            {"context": story, "question": asked, "choices": options, "label": key}
            for story, asked, options, key in EXPECTED[:1]
        ]
        + [{"question": "How many spoke?", "choices": {"A": "1", "B": "2"}, "label": "A"}],
        {
            "story": STORY,
            "questions": [
                {"question": asked, "options": options, "answer": "AB"[key]} for _, asked, options, key in EXPECTED
            ],
        },
        {
            "article": STORY,
            "questions": ["Who sat?", "How many spoke?"],
            "options": [["Zoë", "Mo"], [1, 2]],
            "answers": ["B", "A"],
        },
    ],
)
def test_json(tmp_path, content):
    (tmp_path / "quiz.json").write_text(json.dumps(content, indent=1))
    (tmp_path / "quiz.jsonl.gz").write_bytes(gzip.compress(json.dumps(content).encode()))
    assert (
        essentials(read_items(tmp_path / "quiz.json")) == essentials(read_items(tmp_path / "quiz.jsonl.gz")) == EXPECTED
    )


def test_an_empty_list_of_answers_is_a_key_and_a_missing_one_is_not(tmp_path):
    asked = [
        {"question": "Who?", "answers": []},
        {"question": "Who?"},
        {"question": "Who?", "answers": [{"text": "Mo"}]},
    ]
    (tmp_path / "squad.json").write_text(json.dumps({"data": [{"paragraphs": [{"context": STORY, "qas": asked}]}]}))
    (tmp_path / "rows.jsonl").write_text("\n".join(json.dumps(each | {"story": STORY}) for each in asked))
    for name in ("squad.json", "rows.jsonl"):
        assert [item.answers for item in read_items(tmp_path / name)] == [(), None, ("Mo",)]


@pytest.mark.parametrize(
    ("row", "problem"),
    [("Hi.,Who?,x,y,z,1", "from 0 or from 1"), ("Hi, Mo.,Who?,x,y,z,A", "more cells than the header")],
)
def test_an_ambiguous_row_is_named_and_the_others_are_kept(tmp_path, row, problem):
    (tmp_path / "quiz.csv").write_text(f"story,question,a,b,c,answer\n{row}\nHi.,Who?,x,y,z,B")
    bad, good = read_items(tmp_path / "quiz.csv")
    assert (bad.problem.startswith("Row 2"), problem in bad.problem, good.key) == (True, True, 1)


def test_a_table_with_no_header_is_refused(tmp_path):
    (tmp_path / "quiz.csv").write_text("Hi.,Who?,x,y")
    with pytest.raises(InputError, match='no column named "question"'):
        read_items(tmp_path / "quiz.csv")


def test_exported_text_stays_text():
    typed = "=1+1 <b>hi</b> & {{x}}"
    options = (Option(typed, 0.9), Option("@no", 0.1))
    result = Result(
        question=typed,
        answer=typed,
        confidence=0.9,
        choice=0,
        options=options,
        unsure=False,
        evidence=(Evidence(0, 4, 1),),
    )
    answers = [
        AnsweredItem(Item(typed, Question(typed, (typed, "@no")), 0), result),
        AnsweredItem(Item("", Question("-1")), error="+No"),
    ]
    rows = list(csv.reader(io.StringIO(EXPORTS[".csv"](answers))))
    assert (rows[0][0], rows[1][3]) == ("\ufeffnumber", f"'{typed}")
    assert not [cell for row in rows for cell in row if cell.startswith((*"=+-@",))]
    assert json.loads(EXPORTS[".json"](answers))[0]["answer"] == typed
    assert EXPORTS[".html"](answers).count("=1+1 &lt;b&gt;hi&lt;/b&gt; &amp; {{x}}") == 3
