import csv
import datetime
import gzip
import io
import json

import openpyxl
import pytest

from fsr import InputError, Question, Result
from fsr.formats import read_items, read_sheet
from fsr.formats.tables.number_formats import as_shown
from fsr.types import Evidence, Item, Option
from fsr.worksheets.answer_sheet import AnsweredItem
from fsr.worksheets.exports import EXPORTS

STORY = 'Zoë said, "Hi; sit."\nMo sat.'
EXPECTED = [(STORY, "Who sat?", ("Zoë", "Mo"), 1), (STORY, "How many spoke?", ("1", "2"), 0)]
TABLES = {
    "lettered columns": [["Story", "Question", "A", "B", "C", "Answer"], [STORY, "Who sat?", "Zoë", "Mo", "", "b"], [STORY, "How many spoke?", "1", "2", "", "A"]],
    "the story once": [["Reading quiz"], [], ["passage", "QUESTION", "Option 1", "Option 2", "Correct Answer"], [STORY, "Who sat?", "Zoë", "Mo", "2"], [], ["", "How many spoke?", "1", "2", "1"]],
    "the story above": [["Story", STORY], ["Exported: 3 May"], ["question", "choices", "key"], ["Who sat?", "Zoë | Mo", "Mo"], ["How many spoke?", "['1', '2']", "1"]],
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


PAIR = ("Yes", "No")
# Each file's questions, as their options and key.
EXPORTED = {
    "kahoot.csv": ('Quiz template\n"Add questions, at least two answers and a time limit. Have fun!"\n,Question - max 120 characters,Answer 1 - max 75 characters,Answer 2 - max 75 characters,Answer 3 - max 75 characters,Time limit (sec),Correct answer(s) - choose at least one\n1,Who?,Al,,Mo,20,3\n2,Who?,Al,Bo,Mo,20,"1,3"\n3,,,,,20,', [(("Al", "Mo"), 1), (("Al", "Bo", "Mo"), (0, 2))]),
    "quizizz.csv": ("Question Text,Question Type,Option 1,Option 2,Correct Answer\nIts text (required),Its kind (optional),One (required),Two (required),A number\nHow many?,Multiple Choice,2,1,1\nWho?,Multiple Choice,Al,Mo,2\nWho?,Fill-in-the-Blank,Mo,mo,", [(("2", "1"), 0), (("Al", "Mo"), 1), ((), ("Mo", "mo"))]),
    "blooket.csv": ('"Blooket\nImport Template"\nQuestion #,Question Text,Answer 1,Answer 2,"Answer 3\n(Optional)","Time Limit (sec)\n(Max: 300 seconds)","Correct Answer(s)\n(Only include Answer #)"\n1,Who?,Al,Mo,,20,2', [(("Al", "Mo"), 1)]),
    "timed.csv": ("Question Text,Option 1,Option 2,Correct Answer,Time in seconds\nHow many?,2,1,1,30", [(("2", "1"), 0)]),
    "header.jsonl": ('{"header": {"dataset": "Ducks"}}\n{"context": "Mo sat.", "qas": [{"question": "Who?", "answers": ["Mo"]}]}', [((), ("Mo",))]),
    "notes.csv": ("Remember: questions have a limit of 120 characters.\nQuestion,Choice 1,Choice 2,Correct choice\nWho?,Al,Mo,Choice 2", [(("Al", "Mo"), 1)]),
    "app.json": ('{"quiz": {"title": "Mo", "questions": [{"text": "Who?", "answers": [{"text": "Al", "isCorrect": false}, {"text": "Mo", "isCorrect": true}]}]}}', [(("Al", "Mo"), 1)]),
    "rows.json": ('{"features": [{"name": "question"}], "rows": [{"row_idx": 0, "row": {"question": "Who?", "choices": ["Al", "Mo"], "correctIndex": 1}}]}', [(("Al", "Mo"), 1)]),
    "starred.csv": ("Question,Option1,Option2\nWho?,Al,*Mo\nHow many?,*2,1", [(("Al", "Mo"), 1), (("2", "1"), 0)]),
    "statements.csv": ("Statement,True/False\nMo sat.,TRUE", [(("True", "False"), 0)]),
    "answers.jsonl": ('{"question": "Who?", "answers": ["Al", "Mo"], "correct": 1}\n{"question": "Who?", "correct_answer": "Bo", "incorrect_answers": ["Al", "Mo"]}', [(("Al", "Mo"), 1), (("Al", "Bo", "Mo"), 1)]),
    "texts.csv": ("Question,A,B,C,Answer\nWhich?,the,an,a,a\nWhich?,x,y,z,z\nHow many?,3,1,2,1", [(("the", "an", "a"), 2), (("x", "y", "z"), 2), (("3", "1", "2"), 1)]),
    "letters.csv": ("Question,A,B,C,Answer (A-C)\nWhich?,the,an,a,A\nWhich?,C,A,B,A", [(("the", "an", "a"), 0), (("C", "A", "B"), 0)]),
    "race.csv": ("""question,options,answer\nWho?,"['Al' ""Mo's cat""\n 'Bo']",B""", [(("Al", "Mo's cat", "Bo"), 1)]),
    "squad.csv": ("""question,answers\nWho?,"{'text': array(['Mo', 'Al, too'], dtype=object), 'answer_start': array([0, 4], dtype=int32)}"\nWhy?,"{'text': [], 'answer_start': []}"\n""", [((), ("Mo", "Al, too")), ((), ())]),
    "boolq.csv": ("question,label\nis mo a boy or man,1\ndid mo sit,0", [(PAIR, 0), (PAIR, 1)]),
    "counts.csv": ("question,answer\nHow many sat?,1\nWhat did Mo say?,No", [((), ("1",)), ((), ("No",))]),
    "boolq.jsonl": ('{"question": "did mo sit", "answer": false}\n{"question": "Mo sat.", "answer": true}', [(PAIR, 1), (("True", "False"), 0)]),
    "belebele.jsonl": ('{"question": "Who?", "mc_answer1": "Al", "mc_answer2": "Mo", "correct_answer_num": "2"}', [(("Al", "Mo"), 1)]),
    "dream.csv": ("dialogue,question,choice,answer\n['M: Hi.' 'W: Bye.'],Who?,['M' 'W'],W", [(("M", "W"), 1)]),
    "dream.json": ('[[["M: Hi.", "W: Bye."], [{"question": "Who?", "choice": ["M", "W"], "answer": "W"}, {"question": "Who?", "choice": ["M", "W"]}], "1-1"]]', [(("M", "W"), 1), (("M", "W"), None)]),
}  # fmt: skip


@pytest.mark.parametrize("name", EXPORTED)
def test_quiz_tools_and_data_set_exports(tmp_path, name):
    text, expected = EXPORTED[name]
    (tmp_path / name).write_text(text)
    sheet = read_sheet(tmp_path / name, "Mo sat.")
    found = [
        (item.question.options, item.keys or item.answers if item.key is None else item.key) for item in sheet.items
    ]
    assert (found, sheet.notes) == (expected, [])
    assert {item.story for item in sheet.items} == {"M: Hi.\nW: Bye." if "dream" in name else "Mo sat."}


@pytest.mark.parametrize(("column", "key"), [("Right one", "Mo"), ("Teacher", "B")])
def test_a_column_that_looks_like_a_key_is_a_warning(tmp_path, column, key):
    (tmp_path / "quiz.csv").write_text(f"question,a,b,{column}\nWho?,Al,Mo,{key}")
    [note] = read_sheet(tmp_path / "quiz.csv").notes
    assert f'"{column}" looks like a key' in note


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (2.5, '"$"0.00', "$2.50"),
        (-1200, "[$\u00a3-809]#,##0;[Red]\\(#,##0\\)", "(1,200)"),
        (1200, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\)', "$1,200.00"),
        (0.125, "0.0%", "12.5%"),
        (2.5, "0", "3"),
        (-3, '0" km"', "-3 km"),
        (7, "000", "007"),
        (1.75, "# ?/?", "1 3/4"),
        (0.1 + 0.2, "General", "0.3"),
        (datetime.datetime(2024, 3, 5), "dddd, mmm d", "Tuesday, Mar 5"),
        (datetime.datetime(2024, 3, 5), "dd/mm/yy", "05/03/24"),
        (datetime.datetime(2024, 3, 5), "mm-dd-yy", "5 March 2024"),
        (datetime.time(14, 5), "[$-409]h:mm\\ AM/PM;@", "2:05 PM"),
        (datetime.timedelta(minutes=1530), "[h]:mm", "25:30"),
    ],
)
def test_a_cell_is_read_as_it_shows(value, number_format, shown):
    assert as_shown(value, number_format) == shown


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


def read_workbook(path, **sheets):
    workbook = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return read_sheet(path)


def test_questions_name_their_story_on_another_sheet(tmp_path):
    stories = [["Passage ID", "Title", "Text"], ["P1", "Mo", "Mo sat."], ["P2", "Al", "Al ran."]]
    asked = [["Passage ID", "Question"], ["P2", "Who ran?"], ["P1", "Who sat?"]]
    sheet = read_workbook(tmp_path / "a.xlsx", Passages=stories, Questions=asked)
    assert ([item.story for item in sheet.items], sheet.notes) == (["Al ran.", "Mo sat."], [])


def test_one_or_two_columns_with_no_header_are_a_worksheet(tmp_path):
    (tmp_path / "cards.tsv").write_text("Who sat?\tMo\nWho ran, then?\tAl")
    assert [item.answers for item in read_items(tmp_path / "cards.tsv")] == [("Mo",), ("Al",)]
    rows = [["Mo sat. Al ran."], [1, "Who sat?"], [None, "A. Mo"], [None, "B. Al"], [2, "Who ran?"]]
    sheet = read_workbook(tmp_path / "a.xlsx", Quiz=rows)
    assert (essentials(sheet.items)[0], len(sheet.items)) == (("Mo sat. Al ran.", "Who sat?", ("Mo", "Al"), None), 2)
    assert "read as a worksheet" in sheet.notes[0]
