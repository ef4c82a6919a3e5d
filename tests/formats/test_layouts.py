"""Worksheets in many hands. Each case gives a text, and its questions as "stem | option | *right option = answer"."""

import pytest

from fsr.formats.worksheet import read_worksheet

STORY = (
    "Ines ran the ferry across the Tam river. One foggy Tuesday the engine coughed and stopped in the middle. "
    "She dropped the anchor and rang the brass bell.\n\n"
    "A fisherman named Olu heard it. He towed the ferry to the bank, and Ines paid him with a flask of cocoa."
)
OTHER = "Bats sleep by day in caves and attics. At dusk they hunt moths, which they find by listening to echoes."
HEARD, PAID = "Who heard the bell? | Ines | *Olu | Nobody", "What did Ines pay with? | *Cocoa | Coins | Fish"
ASKED = (
    "1. Who heard the bell?\nA. Ines\nB. Olu\nC. Nobody\n\n2. What did Ines pay with?\nA. Cocoa\nB. Coins\nC. Fish\n\n"
)
OPEN = "1. Who heard the bell?\n2. What did Ines drop?\n\n"
BOTH = [HEARD, PAID]
KEYED = {
    "a title in the heading": "The Ferry: Answer Key (teachers only)\n1) b\n2) a",
    "a heading in capitals": "--- ANSWERS ---\n1 - B\n2 - A",
    "a heading of its own": "For the teacher\n1. B\n2. A",
    "a mark scheme": "Mark scheme\nQ1: B (1 mark)\nQ2: A (1 mark)",
    "texts": "Solutions\n1. Olu\n2. cocoa.",
    "texts with reasons": "Answer key\n1. Olu - he was fishing (paragraph 2)\n2. Cocoa, because it was cold",
    "letters with reasons": "Answers and explanations\n1. B. He heard it. So he came.\n\nA is wrong. Ines rang it.\n\n2. A) Cocoa",
    "letters in sentences": "Answers\n1. B is correct. He came.\n2. A is correct. She had a flask.",
    "one line": "Answer key: 1B 2A",
    "one line, no heading": "1-b, 2-a",
    "a table": "Item\tStandard\tPoints\tKey\n1\tRL.3.1\t1\tB\n2\tRL.3.2\t1\tA",
    "a table on its side": "Answers\nQuestion\t1\t2\nAnswer\tB\tA",
    "a table on its side, no heading": "Teacher copy\nQuestion\t1\t2\nAnswer\tB\tA",
    "number signs": "TEACHER KEY\n#1 B\n#2 A",
    "a table of answer(s)": "Item\tAnswer(s)\tStandard\n1\tB\tRL 3.1\n2\tA\tRL 3.2",
    "a range": "KEY\n1-2 BA",
    "letters alone": "Answer key\nB\nA",
    "the questions again": "Answer Key\n1. Who heard the bell? Olu\n2. What did Ines pay with? Cocoa",
    "a teacher's copy": "Answer Key\n\n" + ASKED.replace("B. Olu", "*B. Olu").replace("Cocoa", "Cocoa \u2713"),
}  # fmt: skip
CASES = {
    **{f"key as {name}": (ASKED + key, BOTH) for name, key in KEYED.items()},
    "circled letters": ("1 Who heard the bell?\n\u24b6 Ines\n\u24b7 Olu\n\u24b8 Nobody\nCorrect answer is B", [HEARD]),
    "bubbles": ("Q.1 Who heard the bell?\n\u25cb A. Ines\n\u25cb B. Olu\n\u25cb C. Nobody\nAns: Olu", [HEARD]),
    "dashes": ("1 - Who heard the bell?\na - Ines\nb - Olu\nc - Nobody\nAnswer: b", [HEARD]),
    "letters with no space": ("1.Who heard the bell?\nA.Ines\nB.Olu\nC.Nobody\nAnswer:B", [HEARD]),
    "bare letters in a row": ("1\tWho heard the bell?\nA\tInes\tB\tOlu\tC\tNobody\nAnswer: B", [HEARD]),
    "numbers in a row": ("1. Who heard the bell?\n(1) Ines (2) Olu (3) Nobody\nAnswer: (2)", [HEARD]),
    "letters on their own lines": ("1.\nWho heard the bell?\nA.\nInes\nB.\nOlu\nC.\nNobody\nAnswer:\nB", [HEARD]),
    "a key on the same line": ("1. Who heard the bell? A) Ines B) Olu C) Nobody (Answer: B)", [HEARD]),
    "explanations": ("1. Who heard the bell?\nA. Ines\nB. Olu\nC. Nobody\nAnswer: B\nExplanation: He was near. See paragraph 2.\n\n2. What did Ines pay with?\nA. Cocoa\nB. Coins\nC. Fish\nAnswer: A", BOTH),
    "an Options line": ("Who heard the bell?\nOptions:\nA. Ines\nB. Olu\nC. Nobody\nAnswer: B", [HEARD]),
    "roman options": ("1. Who heard the bell?\ni) Ines\nii) Olu\niii) Nobody\nAnswer: ii", [HEARD]),
    "an online quiz": ("Question 1\n1 pts\nWho heard the bell?\nGroup of answer choices\nInes\nOlu\nNobody\n\nQuestion 2\n1 pts\nWhat did Ines pay with? *\nMark only one oval.\nCocoa\nCoins\nFish", [each.replace("*", "") for each in BOTH]),
    "GIFT": ("::a:: Who heard the bell? {~Ines#No =Olu#Yes ~Nobody}\n\nOlu was a fisherman.{T}\n\nShe rang the {=bell =brass bell} twice.", [HEARD, "Olu was a fisherman. | *True | False", "She rang the _____ twice. = bell = brass bell"]),
    "text2qti": ("Points: 2\n1.  Who heard the bell?\n... See the end.\na)  Ines\n*b) Olu\n... Right.\nc)  Nobody\n\n2.  What did she drop?\n*   anchor\n*   the anchor", [HEARD, "What did she drop? = anchor = the anchor"]),
    "open keys": (OPEN + "Answers\n1. Olu / a fisherman (paragraph 2)\n2. the anchor (also accept: anchor)", ["Who heard the bell? = Olu = a fisherman", "What did Ines drop? = the anchor = anchor"]),
    "a question that says two": ("1. Why did Ines pick two ropes?\nA. To tow\nB. To climb", ["Why did Ines pick two ropes? | To tow | To climb"]),
    "a blank after Will": ("Will bought _____ at the fair.", ["Will bought _____ at the fair."]),
    "an exercise ends": ("Write true or false.\n1. The bell was brass.\n2. Olu swam.\n3. Name the river.\n4. The ferry sank.", ["The bell was brass. | True | False", "Olu swam. | True | False", "Name the river.", "The ferry sank."]),
    "statements with no numbers": ("True or False?\nThe bell was brass.\nOlu swam.", ["The bell was brass. | True | False", "Olu swam. | True | False"]),
    "lettered statements": ("1. Write T or F.\na) The bell was brass.\nb) Olu swam away.", ["The bell was brass. | True | False", "Olu swam away. | True | False"]),
    "not given": ("Are these statements TRUE, FALSE or NOT GIVEN?\n1 The bell was brass.\n2 Olu was old.", ["The bell was brass. | True | False | Not given", "Olu was old. | True | False | Not given"]),
    "one to a line": ("Who heard the bell\nWhat did Ines drop?\nName the river\nwhen did it stop", ["Who heard the bell", "What did Ines drop?", "Name the river", "when did it stop"]),
    "two true or false lines": ("True or false: The bell was brass.\nTrue or false: Olu swam.", ["The bell was brass. | True | False", "Olu swam. | True | False"]),
    "questions as bullets": ("Think about it\n- Who heard the bell?\n- What did Ines drop?", ["Who heard the bell?", "What did Ines drop?"]),
    "lettered questions": ("Answer the questions.\na) Who heard the bell?\nb) What did Ines drop?", ["Who heard the bell?", "What did Ines drop?"]),
    "options that ask": ("1. Which question does the story answer?\nA. Who helped Ines?\nB. How deep is the Tam?", ["Which question does the story answer? | Who helped Ines? | How deep is the Tam?"]),
    "two parts": ("1. Part A\nHow does Olu seem?\nA. kind\nB. cross\nPart B\nWhich detail shows it?\nA. He towed it.\nB. He fished.\n2. Who rang?\nA. Ines\nB. Olu", ["How does Olu seem? | kind | cross", "Part B: Which detail shows it? | He towed it. | He fished.", "Who rang? | Ines | Olu"]),
    "a quotation in the stem": ("1. Read this sentence.\n\nShe dropped the anchor and rang the brass bell.\n\nWhy did she do so?\n\nA. for help\n\nB. for fun", ["Read this sentence. She dropped the anchor and rang the brass bell. Why did she do so? | for help | for fun"]),
    "a choice of orders": ("1. Put the events in order.\n1) Olu tows.\n2) It stops.\nA. 1, 2\nB. 2, 1", ["Put the events in order. 1) Olu tows. 2) It stops. | 1, 2 | 2, 1"]),
    "a form's numbered fields": ("1. Email *\n\n2. Your name *\n\n3. Who rang? *\nMark only one oval.\nInes\nOlu", ["Who rang? | Ines | Olu"]),
    "a pointer below the number": ("Item 1\nRead this sentence from paragraph 2.\nOlu heard it.\nWhat did he hear?", ["Read this sentence from paragraph 2. Olu heard it. What did he hear?"]),
    "a word bank": ("Word Bank\nbell   anchor   fog\n\n1. She dropped the ______.\n2. She rang the ______.", ["She dropped the _____.", "She rang the _____."]),
    "a letter wins over a text": ("1. Which word comes first?\nA. the\nB. an\nC. a\nAnswer: A\n2. Which grade?\nA. C\nB. A\nC. B\nAnswer: A", ["Which word comes first? | *the | an | a", "Which grade? | *C | A | B"]),
    "numbers as bare options": ("1. How many people are there?\n2\n3\n4\n\n2. Who rang?\nInes\nOlu", ["How many people are there? | 2 | 3 | 4", "Who rang? | Ines | Olu"]),
    "lettered sections": ("A. Choose the best answer.\n1. Who rang?\na. Ines\nb. Olu\n\nB. True or False\n1. Olu swam. ____\n\nC. Answer the questions.\n1. Who fished?\n\nAnswers\nA.\n1. a\nB.\n1. F\nC.\n1. Olu", ["Who rang? | *Ines | Olu", "Olu swam. | True | *False", "Who fished? = Olu"]),
    "a question that wraps at a number": ("1. Why did the ferry, which was built in\n1998. stop in the river?\n2. Who heard the bell?\nExplain your answer.", ["Why did the ferry, which was built in 1998. stop in the river?", "Who heard the bell?"]),
    "an instruction in other words": ("1. Who heard the bell?\n\nDo the rest in your blue book.\n\n2. What did Ines drop?", ["Who heard the bell?", "What did Ines drop?"]),
    "options below each statement": ("1. The bell was brass.\nTrue / False\n2. Olu swam.\nTrue / False", ["The bell was brass. | True | False", "Olu swam. | True | False"]),
    "a grid": ("Statement\tTrue\tFalse\nThe bell was brass.\t\u2610\t\u2610\nOlu swam.\t\u2610\t\u2610", ["The bell was brass. | True | False", "Olu swam. | True | False"]),
    "tasks": ("Questions\n1. Underline the word for mist.\n2. Circle the word for ship.", ["Underline the word for mist.", "Circle the word for ship."]),
    "item codes": ("1 Who heard the bell?\n\nA Ines\nB Olu\n\nRC01234.056\n\n2 Ines paid with\n\nA cocoa.\nB coins.\n\nRC01235.056", ["Who heard the bell? | Ines | Olu", "Ines paid with | cocoa. | coins."]),
    "items with a kind": ("Item 1\nSelected-Response\nWho heard the bell?\nA. Ines\nB. Olu\n\nItem 2\nConstructed-Response\nWhy did he help?", ["Who heard the bell? | Ines | Olu", "Why did he help?"]),
    "marks below": ("1\tWho heard the bell?\nTick one.\nInes \u2610\nOlu \u2610\n1 mark\n\n2\tGive one reason for the stop.\n________\n2 marks", ["Who heard the bell? | Ines | Olu", "Give one reason for the stop."]),
    "brackets for the answer": ("(  )1. Who heard the bell?\nA\uff0eInes  B\uff0eOlu  C\uff0eNobody\nAnswer: B", [HEARD]),
    "a table of facts below": ("1. Who heard the bell?\nA. Ines\nB. Olu\nC. Nobody\n\nItem Information\nAnswer Key\tB\nDepth\t2", [HEARD]),
    "statements that only the key explains": ("Questions\n1. The bell was brass.\n2. Olu swam.\n\nAnswers\n1. True\n2. False", ["The bell was brass. | *True | False", "Olu swam. | True | *False"]),
    "a line of keys for each section": ("Part A\n" + ASKED + "Part B\n" + OPEN + "Answers\nPart A: 1. B  2. A\nPart B: 1. Olu  2. anchor", [*BOTH, "Who heard the bell? = Olu", "What did Ines drop? = anchor"]),
    "one key for two parts": ("1. Part A\nWho rang?\nA. Ines\nB. Olu\nPart B\nWho came?\nA. Ines\nB. Olu\n\nAnswers\n1. A; B", ["Who rang? | *Ines | Olu", "Part B: Who came? | Ines | *Olu"]),
    "a test bank": ("1. What did Ines pay with?\na. Cocoa\nb. Coins\nc. Fish\n\nANS:\tA\tPTS:\t1\tDIF:\tEasy", [PAID]),
    "Respondus": ("Type: MC\nTitle: Bell\n1) Who heard the bell?\n~ Well done.\na. Ines\n*b. Olu\nc. Nobody", [HEARD]),
    "marks before the stem": ("Question 1\t1 pts\nWho rang?\n\n2. (2 marks) Who came?\n\n3. Who paid? *\t1 point", ["Who rang?", "Who came?", "Who paid?"]),
    "indented numbers as options": ("1. Who rang?\n    1. Ines\n    2. Olu\n    3. Al\n    4. Mo\n2. Who came?\n    1. Ines\n    2. Olu\n    3. Al\n    4. Mo", ["Who rang? | Ines | Olu | Al | Mo", "Who came? | Ines | Olu | Al | Mo"]),
    "an exercise that asks": ("Exercise 1. Are the sentences true or false?\na) Olu swam.\tTRUE / FALSE\nb) Ines rang.\tTRUE / FALSE", ["Olu swam. | True | False", "Ines rang. | True | False"]),
    "blanks for the teacher": ("Words read: ____ Errors: ____\n\n1. Who rang?", ["Who rang?"]),
    "an arrow before the key": ("1. Who heard the bell?\nA. Ines\nB. Olu\nC. Nobody\n\u2192 Answer: B", [HEARD]),
    "a reason for each option": ("1. Who heard the bell?\nA. Ines\nB. Olu\nC. Nobody\n\nRationale for Option A: She rang it.\nRationale for Option B: Key - He came.\nOption C is incorrect. One did.", [HEARD]),
    "a legend of verdicts": ("Do the following statements agree with the text?\nTRUE if it says so\nFALSE if it does not\nNOT GIVEN if it is silent\n\n1 Olu swam.\n2 Ines rang.", ["Olu swam. | True | False | Not given", "Ines rang. | True | False | Not given"]),
    "credits and signatures": ("(45 words)\nSource: River Tales, 2019.\n\nPut a tick in the right column.\n\n1. Who rang?\n\nParent signature: ______", ["Who rang?"]),
    "a closing line": (ASKED + "Well done! Now check your answers.\n\n\u00a9 2024 Tam School", [each.replace("*", "") for each in BOTH]),
}  # fmt: skip
STORIES = {
    "a speaker who is a teacher": "Teacher: The trip is on Friday.\nInes: May I ring the bell?\nTeacher: Yes.",
    "lettered speakers": "A: Is the ferry late?\nB: Yes, it is foggy.\nA: Who has the bell?\nB: Ines has it.",
    "a play that opens with a question": "INES: Is the bell here?\nOLU: I thought you had it.\n(They look.)\nINES: Here it is!",
    "speakers above a line with no stop": "Ines: Hello! Is that Olu?\nOlu: Yes, it is.\nInes: Come to the ferry\nOlu: I will. Wait there.",
    "a short one": "Ines rang.",
    "a question at its end": "Ines rang the bell.\n\nWould anyone come?",
    "subheadings": f"{OTHER}\n\nWhere Do They Live?\n\nMany live in roofs. Some live in trees.\n\nFood\n\nThey eat moths.",
    "a list": "Ines packed her bag. She took:\n- a rope\n- a bell\n- a flask\nThen she left.",
    "steps": f"{OTHER} To see one:\n\n1. Wait until dusk.\n2. Stand near water.\n3. Look up.\n\n{STORY}",
    "a recipe": "Ines made cocoa for the two of them.\n1 cup of milk\n2 spoons of cocoa\nShe stirred it well.",
    "a letter": "Dear Olu,\n\nThank you for the tow. The bell is yours.\n\nBest wishes,\n\nInes Duarte",
    "verse": "The river runs\nthe bell rings out\nWho hears it there?\nOlu, no doubt",
    "a command": "Ines found a note.\n\nRead the words on the bell.\n\nShe did, and laughed.",
}


def summary(item):
    options = [f"{'*' * (place == item.key)}{option}" for place, option in enumerate(item.question.options)]
    return " = ".join([" | ".join([item.question.text, *options]), *(item.answers or ())])


@pytest.mark.parametrize("is_story_apart", [False, True])
@pytest.mark.parametrize("case", CASES)
def test_questions(case, is_story_apart):
    text, expected = CASES[case]
    sheet = read_worksheet(text, story=STORY) if is_story_apart else read_worksheet(f"The Ferry\n\n{STORY}\n\n{text}")
    assert list(map(summary, sheet.items)) == expected
    assert ({item.story for item in sheet.items}, {item.problem for item in sheet.items}) == ({STORY}, {None})
    assert not sheet.notes


@pytest.mark.parametrize("head", ["", "Tam School\nYear 4 reading\nName: _____ Class: ____\n\nThe Bell\nby Ana Roy\n\n", "Instructions\n1. Read the story.\n2. Answer every question.\n3. Work quietly.\n\n"])  # fmt: skip
@pytest.mark.parametrize("case", STORIES)
def test_no_line_of_a_story_is_lost(case, head):
    sheet = read_worksheet(f"{head}{STORIES[case]}\n\n{ASKED}")
    assert ([item.number for item in sheet.items], sheet.story) == (["1", "2"], STORIES[case])
    assert sorted(sheet.skipped) == sorted(filter(None, head.split("\n")))


@pytest.mark.parametrize("heading", ["", "Passage 2\n", "Night Hunters\n\n", "Now read the next text.\n\n"])
@pytest.mark.parametrize("number", [1, 3])
def test_each_passage_has_its_own_questions_and_key(heading, number):
    text = f"{STORY}\n\n{OPEN}Answers: 1. Olu 2. anchor\n\n{heading}{OTHER}\n\n{number}. What do bats hunt?\n\nAnswers\n{number}. moths"
    sheet = read_worksheet(text)
    assert [(item.story, item.answers) for item in sheet.items] == [
        (STORY, ("Olu",)),
        (STORY, ("anchor",)),
        (OTHER, ("moths",)),
    ]
    assert not sheet.notes


@pytest.mark.parametrize("head", ["The Bell\n", "The Bell\nby Ana Roy\n\n", "Read the poem\n"])
def test_verse_in_lower_case_is_no_part_of_its_heading(head):
    verse = "the river runs\nthe bell rings out\n\nand who should hear\nbut Olu"
    assert read_worksheet(f"{head}{verse}\n\n{ASKED}").story == verse


@pytest.mark.parametrize("facts", ["Subject: English\nClass: IV\nMax. Marks: 20", "Subject: English\tTime: 1 hr."])
def test_facts_between_the_schools_name_and_the_title_are_left_out(facts):
    assert read_worksheet(f"TAM SCHOOL\n{facts}\n\nThe Ferry\n\n{STORY}\n\n{ASKED}").story == STORY


def test_speakers_between_a_title_and_a_subheading_are_kept():
    play = f"Ines: Ring the bell.\nOlu: I will.\n\nScene Two\n\n{STORY}"
    assert read_worksheet(f"The Ferry\n\n{play}\n\n{ASKED}").story == play


def test_paired_passages_are_one_story_with_a_label_for_each():
    [item] = read_worksheet(f"Passage A\n{STORY}\n\nPassage B\n{OTHER}\n\n1. What do both describe?").items
    assert item.story == f"{STORY}\n\n{OTHER}"
    assert [(each.kind, each.name, each.start) for each in item.labels] == [
        ("passage", "A", 0),
        ("passage", "B", len(STORY) + 2),
    ]


def test_a_passage_inside_each_question():
    text = f"Main ideas\n\n1. {OTHER} What is this about?\nA. bats\nB. owls\n\n2. Ines rang. Olu came.\n\nWho came?\nA. Olu\nB. Ines"
    assert [(item.story, item.question.text) for item in read_worksheet(text).items] == [
        (OTHER, "What is this about?"),
        ("Ines rang. Olu came.", "Who came?"),
    ]


def test_a_lead_in_joins_its_question_whatever_its_length():
    lead_in = "Ines had waited in the fog for a long time, with the anchor down and the engine cold, before Olu came out of the mist in his little boat and threw her a rope."
    items = read_worksheet(f"{STORY}\n\n1. Who rang?\n\n{lead_in}\n\n2. How did she feel?\n3. Who fished?").items
    assert [item.story for item in items] == [STORY] * 3
    assert items[1].question.text == f"{lead_in} How did she feel?"


@pytest.mark.parametrize(
    ("numbered", "kind", "starts"),
    [
        ("(1) Ines rang. It was foggy.\n\n(2) Olu came. He towed her.", "paragraph", {"1": "Ines", "2": "Olu"}),
        ("[1] Ines rang.\n[2] Olu came.\n[3] They left.", "paragraph", {"1": "Ines", "3": "They"}),
        ("A. Ines rang. It was foggy.\n\nB. Olu came. He towed her.", "paragraph", {"A": "Ines", "B": "Olu"}),
        ("(1) Ines rang. (2) Olu came. (3) They left.", "sentence", {"2": "Olu", "3": "They"}),
        ("Ines rang\nthe bell\nand Olu\ncame to\n5  tow her\nhome.", "line", {"1": "Ines", "5": "tow", "6": "home."}),
        ("Ines rang\nthe bell\nand Olu\ncame to\ntow her     5\nhome.", "line", {"3": "and", "5": "tow"}),
        ("Ines rang\nthe bell\nand Olu    3\ncame to\ntow her\nhome.    6", "line", {"3": "and", "5": "tow"}),
    ],
)
def test_a_storys_numbers_become_its_labels(numbered, kind, starts):
    item = read_worksheet(f"The Bell\n\n{numbered}\n\n{ASKED}").items[0]
    found = {label.name: item.story[label.start :].split()[0] for label in item.labels if label.kind == kind}
    assert starts.items() <= found.items()
    assert not any(map(str.isdigit, item.story))


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("1. Who rang?\n2. Who came?\n4. Who paid?", "Question 2 is followed by question 4"),
        ("1. Who rang?\n2. Who came?\n2. Who paid?", "Question 2 is followed by question 2"),
        ("1. Who rang?\nA. Ines\nB. Olu\nD. Nobody", "may have lost an option: it has A, B, D"),
        (ASKED + "Answers\n1. B", "no answer for question 2"),
        (ASKED + "Answers\n1. B. Ines\n2. A", "Question 1 is left without a key"),
        (ASKED + "Key: A B C", "3 answers with no numbers for 2 questions"),
        (f"{ASKED}Bats\n\n{OTHER}", "No question follows"),
    ],
)
def test_what_does_not_add_up_is_a_warning(text, note):
    [found] = read_worksheet(f"{STORY}\n\n{text}").notes
    assert note in found


def test_answers_written_below_their_questions_are_keys():
    sheet = read_worksheet("1. Who heard the bell?\nOlu did.\n\n2. What did she drop? The anchor", story=STORY)
    assert list(map(summary, sheet.items)) == ["Who heard the bell? = Olu did.", "What did she drop? = The anchor"]
    assert sheet.notes == ["The text after each open question is read as its key."]


def test_a_booklet_with_tips_and_with_questions_left_out():
    tips = "Tips for the day\n- Read all the directions.\n- Some questions are hard.\n- You may make notes."
    first = "Read this story.\n\n1\tInes rang. It was foggy.\n2\tWho would come?\n3\tOlu did.\n\n7\tWho rang?"
    second = f"Read this article.\n\nBats\n1\t{OTHER}\n2\tThey are small.\n\n19\tWhat do bats hunt?"
    sheet = read_worksheet(f"{tips}\n\n{first}\n\n{second}")
    assert [(item.number, item.story[:9]) for item in sheet.items] == [("7", "Ines rang"), ("19", "Bats slee")]
    assert "Question 7 is followed by question 19" in sheet.notes[0]


def test_options_with_no_question_are_a_lost_question():
    items = read_worksheet(f"{STORY}\n\n{ASKED}A. Fog\nB. Rain\nC. Snow").items
    assert [item.problem for item in items] == [None, None, "Its text is missing. It may be a picture."]


@pytest.mark.parametrize("key", ["Answer: A and C", "\nAnswers\n1. A, C"])
def test_several_keys_are_read(key):
    [item] = read_worksheet(f"1. Which TWO did she use?\nA. bell\nB. oar\nC. anchor\n{key}", story=STORY).items
    assert (item.key, item.keys, item.problem) == (None, (0, 2), None)


def test_a_matching_instruction_ends_with_its_exercise():
    items = read_worksheet("Match each word to its meaning.\n1. ferry\n2. fog\n3. Name the river.", story=STORY).items
    assert (summary(items[-1]), items[-1].problem) == ("Name the river.", None)
    assert all("Matching" in item.problem for item in items[:-1])


def test_an_agenda_is_no_worksheet():
    [note] = read_worksheet("Governors\nWe meet at six.\n1. Who chairs?\n2. What is the budget?").notes
    assert "may not be a worksheet" in note


def test_facts_about_the_lesson_above_the_title_are_left_out():
    head = ["Lesson 4: Details", "Learning aim: I can find facts.", "Before you read: talk to a partner.", "The Ferry"]
    sheet = read_worksheet("\n\n".join([*head, STORY, ASKED]))
    assert (sheet.story, sheet.skipped) == (STORY, head)


def test_a_list_of_directions_goes_on_to_its_last_bullet():
    sheet = read_worksheet(
        f"Directions\n- Read each question.\n- Only one is right.\n\nThe Ferry\n\n{STORY}\n\n{ASKED}"
    )
    assert sheet.story == STORY


def test_running_word_counts_are_no_part_of_the_story():
    text = "Ines rang the bell, and\t5\nOlu heard it. He\t9\ntowed her to the\t13\nbank.\t14"
    assert not any(map(str.isdigit, read_worksheet(f"{text}\n\n{ASKED}").story))


def test_a_sign_off_gives_no_options():
    items = read_worksheet(f"{STORY}\n\nQuestions\n- Who rang?\n- Who came?\n\nThanks,\nJo").items
    assert list(map(summary, items)) == ["Who rang?", "Who came?"]


@pytest.mark.parametrize(
    "head",
    [
        "Contents\nQuestion 1: Guidelines ........ 4\nQuestion 2: Guidelines ........ 5\n\nStimulus for Questions 1-2",
        "Today you will read a story about a ferry. Then you will answer questions.",
    ],
)
def test_a_booklets_opening_is_left_out(head):
    sheet = read_worksheet(f"{head}\n\n{STORY}\n\n{ASKED}")
    assert (sheet.story, len(sheet.items), sheet.notes) == (STORY, 2, [])
