"""Selections, orderings, listed statements, Part B, and keys that are none."""

import json
from random import Random

import docx
import pytest

from fsr.formats import read_items, read_sheet
from fsr.formats.tagged import read_tagged, write_tagged
from fsr.formats.worksheet import read_worksheet
from fsr.formats.writing import WRITERS, write_questions
from fsr.wording.answers import follows_up
from fsr.wording.choosing import ALL_THAT_APPLY, asks_for_order, count_to_select, read_statements
from tests.formats.rendering import Paragraph, write_pdf, write_text, write_word

STORY = (
    "Mo woke at six and found his boots. He walked to the pond, where he fed the duck.\n\nThen it rained. Mo ran home."
)
EVENTS, ORDER = ("Mo fed the duck.", "Mo ran home.", "Mo woke at six."), (2, 0, 1)
PUT, NUMBER = "Put these events in order.", "Number the events from 1 to 3."
BEFORE, AFTER = "1. Who woke?\nA. Mo\nB. Al\n\n", "\n\n3. What did Mo feed?\nA. a duck\nB. a hen"


def listed(form, names="ABC"):
    return "\n".join(form.format(event, name) for event, name in zip(EVENTS, names, strict=True))


def both_ways(text):
    sheets = [read_worksheet(text, story=STORY), read_worksheet(f"{STORY}\n\n{text}")]
    assert [(sheet.story, sheet.notes) for sheet in sheets] == [(STORY, [])] * 2
    assert sheets[0].items == sheets[1].items
    assert not any(item.problem for item in sheets[0].items)
    return sheets[0].items


LETTERED, NUMBERED, BLANKS = listed("{1}. {0}"), listed("{1}. {0}", "123"), listed("___ {0}")
ORDERINGS = [
    *((PUT, LETTERED, key) for key in ["C, A, B", "C-A-B", "C \u2192 A \u2192 B", "c > a > b", "CAB", "C, then A, then B"]),
    *((PUT, LETTERED, key) for key in ["2, 3, 1", "A-2, B-3, C-1", "1-C, 2-A, 3-B", "C, A, B (see paragraph 1)"]),
    (PUT, LETTERED, "Mo woke at six; Mo fed the duck; Mo ran home"),
    (PUT, NUMBERED, "3 1 2"),
    (PUT, listed("   ({1}) {0}", "123"), "3-1-2"),
    (NUMBER, listed("___ {1}. {0}", "123"), "2, 3, 1"),
    (NUMBER, BLANKS, "2, 3, 1"),
    (PUT, BLANKS, "2 3 1"),
    (PUT, listed("- {0}"), "C, A, B"),
    (PUT, listed("\u2610 {0}"), "231"),
    (PUT, listed("[ ] {0}"), "2nd, 3rd, 1st"),
    (PUT, listed("{0} ______"), "2, 3, 1"),
    (PUT, listed("{0}"), "2, 3, 1"),
    (PUT, listed("{1} {0}"), "C A B"),
    (PUT, listed("{1}) ____ {0}", "abc"), "c, a, b"),
    (PUT, LETTERED.replace("\n", "  "), "C, A, B"),
    (PUT, LETTERED + "\n1. ____  2. ____  3. ____", "C, A, B"),
    (PUT, BLANKS.replace("the duck", "\n    the duck"), "2, 3, 1"),
    (NUMBER, "The first one has been done for you.\n" + listed("{0}\t{1}", "\u2610\u26101"), "2, 3, 1"),
    ("In what order did these things happen?", LETTERED, "C, A, B"),
    *((NUMBER, listed(form, "231"), "") for form in ["_{1}_ {0}", "__{1}__ {0}", "[{1}] {0}", "{1} {0}", "{0} ({1})"]),
]  # fmt: skip


@pytest.mark.parametrize("is_key_listed", [False, True])
@pytest.mark.parametrize(("stem", "events", "key"), ORDERINGS)
def test_an_orderings_events_are_its_options(stem, events, key, is_key_listed):
    below = f"\nAnswer: {key}" if key and not is_key_listed else ""
    keys = f"\n\nAnswers\n1. A\n2. {key}\n3. A" if key and is_key_listed else ""
    first, item, last = both_ways(f"{BEFORE}2. {stem}\n{events}{below}{AFTER}{keys}")
    assert (item.number, item.question.text, item.question.options, item.keys) == ("2", stem, EVENTS, ORDER)
    assert (first.question.text, last.question.text) == ("Who woke?", "What did Mo feed?")


@pytest.mark.parametrize("events", [LETTERED, NUMBERED, BLANKS, listed("\u2022 {0}"), listed("{0}")])
def test_an_ordering_needs_no_number_or_key(events):
    item, last = both_ways(f"Sequencing\n{PUT}\n\n{events}\n\nWhy did Mo run?")
    assert (item.question.text, item.question.options, item.keys) == (PUT, EVENTS, ())
    assert last.question.text == "Why did Mo run?"


def test_events_that_are_numbered_among_the_questions():
    text = f"{BEFORE}{PUT}\n{listed('___ {1}. {0}', '234')}\n\n5. Who ran?\n\nAnswers\n1. A\n2. 2\n3. 3\n4. 1\n5. Mo"
    assert [item.key_text for item in both_ways(text)] == ["A", "4, 2, 3", "Mo"]


@pytest.mark.parametrize(
    "key",
    [
        "2.\n" + listed("{1} {0}", "231"),
        f"2. {PUT}\n" + listed("{0} ({1})", "231"),
        "2. " + "\n".join(EVENTS[place] for place in ORDER),
    ],
)
def test_a_list_of_keys_may_write_the_events_out(key):
    items = both_ways(f"{BEFORE}2. {PUT}\n{BLANKS}{AFTER}\n\nAnswers\n1. A\n{key}\n3. B")
    assert [item.key_text for item in items] == ["A", "C, A, B", "B"]


def test_an_ordering_with_no_number_takes_no_other_questions_text_or_key():
    items = both_ways(f"1. Who woke?\n\n{PUT}\n{BLANKS}\n\n2. Who ran?\n\nAnswers\n1. Mo\nOrder: 2, 3, 1\n2. Al")
    expected = [("Who woke?", "Mo"), (PUT, "C, A, B"), ("Who ran?", "Al")]
    assert [(item.question.text, item.key_text) for item in items] == expected


@pytest.mark.parametrize(
    ("stem", "task"), [("Read these.", "Put them in order."), ("What did Mo do?", "(Choose two.)")]
)
def test_a_task_below_its_options_is_not_the_next_questions(stem, task):
    item, last = both_ways(f"2. {stem}\n{listed('- {0}')}\n{task}\n\n3. Mo fed\n{OPTIONS}")
    assert (item.question.text, item.question.options) == (f"{stem} ({task.strip('()')})", EVENTS)
    assert last.question.text == "Mo fed"


@pytest.mark.parametrize(
    "following", ["4. Name the bird.", "4.\nWho ran?", "4. Mo fed a _____.", "4. Mo fed\nA. a duck\nB. a hen"]
)
def test_the_next_question_is_no_event(following):
    item, last = both_ways(f"3. {PUT}\n{NUMBERED}\n{following}")
    assert (item.question.options, last.number) == (EVENTS, "4")


@pytest.mark.parametrize(
    ("rows", "keys"),
    [
        ([("", event) for event in EVENTS], ()),
        ([("Order", "Event"), *zip("231", EVENTS, strict=True)], ORDER),
        ([("Sentence", "Number"), *zip(EVENTS, "231", strict=True)], ORDER),
        (list(zip(EVENTS, ["", "", "1"], strict=True)), ()),
        (list(zip(["", "", "1"], EVENTS, strict=True)), ()),
        (list(zip("ABC", EVENTS, strict=True)), ()),
        ([EVENTS], ()),
    ],
)
def test_events_in_a_word_table(tmp_path, rows, keys):
    document = docx.Document()
    for text in [*STORY.split("\n\n"), f"1. {NUMBER}"]:
        document.add_paragraph(text)
    for row, texts in zip(document.add_table(len(rows), len(rows[0])).rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.add_paragraph("2. Who ran?")
    document.save(tmp_path / "sheet.docx")
    item, last = read_items(tmp_path / "sheet.docx")
    assert (item.question.options, item.keys, last.question.text) == (EVENTS, keys, "Who ran?")


@pytest.mark.parametrize(("name", "write"), [("a.txt", write_text), ("a.docx", write_word), ("a.pdf", write_pdf)])
@pytest.mark.parametrize(
    ("labels", "key"), [("A. B. C.", "C, A, B"), ("(1) (2) (3)", "3 1 2"), ("___ ___ ___", "2, 3, 1")]
)
def test_long_events_in_random_layouts(tmp_path, name, write, labels, key):
    stem = "Put these events from the story about Mo and the duck in the order in which they happened."
    events = tuple(
        f"{event[:-1]} on that wet day, before Al had even left the old farm by the mill." for event in EVENTS
    )
    paragraphs = [*map(Paragraph, STORY.split("\n\n")), Paragraph("Who woke?", "1."), Paragraph(stem, "2.")]
    for event, label in zip(events, labels.split(), strict=True):
        paragraphs.append(Paragraph(*((f"{label} {event}", "") if "_" in label else (event, label)), 1, is_close=True))
    paragraphs += [Paragraph(f"Answer: {key}", is_close=True), Paragraph("Who ran?", "3.")]
    for seed in range(6):
        write(paragraphs, Random(seed), tmp_path / name)
        _, item, _ = read_items(tmp_path / name)
        assert (item.question.text, item.question.options, item.keys) == (stem, events, ORDER), f"seed {seed}"


def test_a_key_that_leaves_out_an_event_is_a_warning():
    sheet = read_worksheet(f"1. {PUT}\n{LETTERED}\nAnswer: C, A", story=STORY)
    assert (sheet.items[0].key_text, "each of the 3 events" in sheet.notes[0]) == ("", True)


def test_a_story_keeps_the_words_of_a_task():
    story = '"Put these in order," said Al.\nMo sat down.\nHe sighed.\nAl left.\n\nPick two, thought Mo. It was hard.'
    assert read_worksheet(f"{story}\n\n{BEFORE}").story == story


OPTIONS = "A. boots\nB. a hat\nC. a duck\nD. a cat"
ALL = "What did Mo see? (Select all that apply.)"


@pytest.mark.parametrize(
    ("text", "asked", "count", "keys"),
    [
        (f"1. Which TWO did Mo see?\n{OPTIONS}\nAnswer: C and A", "Which TWO did Mo see?", 2, (0, 2)),
        (f"Choose two answers.\n1. What did Mo see?\n{OPTIONS}", "What did Mo see? (Choose two answers.)", 2, ()),
        (f"1. What did Mo see?\nTick two.\n{OPTIONS}", "What did Mo see? (Tick two.)", 2, ()),
        (f"1. What did Mo see?\n{OPTIONS}\nAnswer: AC", ALL, ALL_THAT_APPLY, (0, 2)),
        (f"1. What did Mo see?\n{OPTIONS}\n\nAnswers\n1. a duck and boots", ALL, ALL_THAT_APPLY, (0, 2)),
        ("1. What did Mo see?\n[x] boots\n[ ] a hat\n[x] a duck", ALL, ALL_THAT_APPLY, (0, 2)),
        ("What did Mo see? {~%50%boots ~%-100%a hat ~%50%a duck}", ALL, ALL_THAT_APPLY, (0, 2)),
        (f"1. What did Mo see?\n{OPTIONS}\n\nAnswer Key\n\n1. What did Mo see?\n*A. boots\nB. a hat\n*C. a duck\nD. a cat", ALL, ALL_THAT_APPLY, (0, 2)),
        (f"For questions 2-3, choose two answers.\n1. What did Mo see?\n{OPTIONS}", "What did Mo see?", None, ()),
        (f"Select all that apply.\n1. What did Mo see?\n{OPTIONS}", ALL, ALL_THAT_APPLY, ()),
        (f"Circle all the nouns in each sentence.\n1. What did Mo see?\n{OPTIONS}", "What did Mo see?", None, ()),
        (f"Mark all your answers clearly.\n1. What did Mo see?\n{OPTIONS}", "What did Mo see?", None, ()),
    ],
)  # fmt: skip
def test_a_selection_says_that_it_is_one(text, asked, count, keys):
    [item] = both_ways(text)
    assert (item.question.text, count_to_select(asked, item.question.options), item.keys) == (asked, count, keys)


@pytest.mark.parametrize("prompt", ["Check all that apply.", "Select one or more:"])
def test_a_quiz_tools_prompt_makes_a_selection(prompt):
    item, last = both_ways(f"1. What did Mo see?\n{prompt}\nboots\na hat\na duck\n\n2. Who ran?\nMo\nAl\nBo")
    assert (item.question.options, count_to_select(item.question.text)) == (
        ("boots", "a hat", "a duck"),
        ALL_THAT_APPLY,
    )
    assert last.question.text == "Who ran?"


ROW = ",".join(EVENTS)
TABLES = [
    ("a.csv", f"question,a,b,c,answer\n{PUT},{ROW},C-A-B", PUT, ORDER),
    ("a.csv", f"question,option 1,option 2,option 3,answer\n{PUT},{ROW},3 1 2", PUT, ORDER),
    ("a.csv", f"question,a,b,c,answer\n{NUMBER},{ROW},2 3 1", NUMBER, ORDER),
    ("a.csv", f"question,a,b,c,answer\nThe day,{ROW},C A B", "The day (Put these in order.)", ORDER),
    ("a.csv", f"question,question type,a,b,c,answer\nThe day,Reorder,{ROW},A B C", "The day (Put these in order.)", (0, 1, 2)),
    ("a.csv", f"question,type,a,b,c,answer\nWhich is first?,Sequence,{ROW},C", "Which is first?", ()),
    ("a.csv", f"question,question type,a,b,c\nWhich?,Checkbox,{ROW}", "Which? (Select all that apply.)", ()),
    ("a.csv", f"question,a,b,c,answer\nIn what order?,{ROW},B", "In what order?", ()),
    ("a.csv", "question,a,b,c\nWhich?,*x,y,*z", "Which? (Select all that apply.)", (0, 2)),
    ("a.csv", "question,a,b,c,answer\nWhich?,x,y,z,z; x", "Which? (Select all that apply.)", (0, 2)),
    *(
        ("a.json", json.dumps({"question": PUT, "options": EVENTS, "answer": key}), PUT, ORDER)
        for key in [ORDER, [3, 1, 2], list("CAB"), [EVENTS[place] for place in ORDER]]
    ),
]  # fmt: skip


@pytest.mark.parametrize(("name", "text", "asked", "keys"), TABLES)
def test_tables(tmp_path, name, text, asked, keys):
    (tmp_path / name).write_text(text)
    [item] = read_items(tmp_path / name)
    assert (item.question.text, item.keys, item.problem) == (asked, keys, None)


def test_what_is_written_reads_back(tmp_path):
    items = both_ways(
        f"1. {NUMBER}\n{NUMBERED}\nAnswer: 2, 3, 1\n\n2. What did Mo see?\n{OPTIONS}\nAnswer: C, A\n\n"
        "3. Is Mo married?\nAnswer: not stated"
    )
    copies = [read_tagged(write_tagged(items, with_stories=True)).items, both_ways(write_questions(items))]
    for ending in (".jsonl", ".csv"):
        (tmp_path / f"out{ending}").write_text(WRITERS[ending](items), encoding="utf-8")
        copies.append(read_items(tmp_path / f"out{ending}"))
    for copy in copies:
        assert [(item.keys, item.answers) for item in copy] == [(ORDER, None), ((0, 2), None), ((), ())]
        assert [item.question for item in copy] == [item.question for item in items]
    assert items[2].question.options == ()


ROMAN, NAMING = listed("{1}. {0}", ["I", "II", "III"]), "A. I only\nB. I and III\nC. II and III"


@pytest.mark.parametrize(
    "text",
    [
        f"Which are true?\n{ROMAN}\n{NAMING}",
        f"Which are true? {' '.join(ROMAN.split())}\n{NAMING}",
        f"Read the statements.\n{ROMAN}\nWhich are true?\n{NAMING}",
        f"Which are true?\n{listed('({1}) {0}', ['i', 'ii', 'iii'])}\n(a) (i) only\n(b) (i) and (iii)",
        f"Which are true?\n{listed('{1}) {0}', '123')}\nA. 1 only\nB. 1 and 3",
        f"Choose the correct order.\n{NUMBERED}\nA. 1-2-3\nB. 3-1-2",
        f"Which is the correct order?\n{NUMBERED}\nA. 1-2-3\nB. 3-1-2",
        f"{PUT}\n{listed('{1}. {0}', 'abc')}\nA. bac\nB. cab",
        f"What is the right order?\n{listed('{1}. {0}', 'abc')}\nA. b-a-c  B. c-a-b",
    ],
)
def test_statements_stay_in_the_stem(text):
    _, item = both_ways(f"{BEFORE}2. {text}")
    assert tuple(read_statements(item.question).texts) == EVENTS
    assert not asks_for_order(item.question.text, item.question.options)


@pytest.mark.parametrize(
    ("first", "second", "follows"),
    [
        ("1. Part A\n", "Part B\n", True),
        ("1. Part A: ", "2. Part B: ", True),
        ("Part A: ", "Part B: ", True),
        ("1. This question has two parts. First, answer Part A. Then, answer Part B.\n\nPart A\n", "Part B\n", True),
        ("Part A\n1. ", "Part B\n2. ", False),
    ],
)
def test_part_b_follows_up(first, second, follows):
    items = both_ways(
        f"{first}How does Mo seem?\nA. kind\nB. cross\n\n{second}Which detail shows it?\nA. He fed it.\nB. He ran."
    )
    assert [item.question.text for item in items] == [
        "How does Mo seem?",
        "Part B: " * follows + "Which detail shows it?",
    ]
    assert [follows_up(item.question.text) for item in items] == [False, follows]


@pytest.mark.parametrize("key", ["B; A, C", "Part A: B, Part B: A and C"])
def test_one_entry_may_give_part_b_several_keys(key):
    items = both_ways(
        f"1. Part A\nWho ran?\nA. Al\nB. Mo\nPart B\nWhich two did he see?\n{OPTIONS}\n\nAnswers\n1. {key}"
    )
    assert [item.key_text for item in items] == ["B", "A, C"]


NO_KEYS = [
    "Answers will vary.", "Answers may vary. Sample: he was wet", "Student responses will vary", "(answers vary)",
    "Sample answer: He was wet.", "Possible response: rain", "Accept any reasonable answer.", "Any sensible answer",
    "Student\u2019s own answer", "Pupils' own answers.", "Open-ended", "He was wet. Answers will vary.",
]  # fmt: skip


@pytest.mark.parametrize(
    ("key", "answers"),
    [
        *((key, None) for key in NO_KEYS),
        *((key, ()) for key in ["Not stated", "The story doesn't say."]),
        *((key, (key,)) for key in ["an open-ended ticket", "his own boots", "any day but Monday"]),
    ],
)
def test_what_is_no_key_in_any_format(tmp_path, key, answers):
    files = {
        "below.txt": f"1. Why did Mo run?\nAnswer: {key}",
        "list.txt": f"1. Why did Mo run?\n\nAnswers\n1. {key}",
        "tagged.txt": f"[Question 1] Why did Mo run?\n[Answer] {key}",
        "a.tsv": f"question\tanswer\nWhy did Mo run?\t{key}",
        "a.json": json.dumps({"question": "Why did Mo run?", "answer": [key]}),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
        sheet = read_sheet(tmp_path / name, STORY)
        assert ([(item.question.text, item.answers) for item in sheet.items], sheet.notes) == (
            [("Why did Mo run?", answers)],
            [],
        ), name


@pytest.mark.parametrize(
    "below", ["Answers will vary.", "Sample answer: rain", "Possible response: rain", "\nSample answers\n1. rain"]
)
def test_a_sample_answer_reaches_neither_the_question_nor_its_key(below):
    [item] = both_ways(f"1. Why did Mo run?\n{below}")
    assert (item.question.text, item.question.options, item.answers) == ("Why did Mo run?", (), None)
