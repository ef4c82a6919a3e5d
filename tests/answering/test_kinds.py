"""The shipped `base`, on each kind of question that schools ask."""

from itertools import permutations

import pytest

from fsr import Question
from fsr.formats.keying import with_keys
from fsr.types import Item

STORY = """A Day at the Mill

Nila kept bees behind the mill. Every morning she fed the hens and swept the yard.

In June a storm knocked down two hives. Nila sat on the step and cried. Her coat was drenched.

Ravi came with a hammer and mended the hives. Then he painted them blue.

On Sunday Nila gave Ravi a jar of honey, and they ate it together by the river."""
EVENTS = ["Nila feeds the hens.", "A storm hits the hives.", "Ravi paints the hives.", "Nila gives Ravi honey."]


@pytest.fixture(scope="module")
def session(reader):
    return reader.about(STORY)


def text_of(span):
    return STORY[span.start : span.end]


@pytest.mark.parametrize(("number", "choice"), [(1, 0), (2, 1), (3, 2)])
def test_each_paragraph_gets_its_own_answer(session, number, choice):
    options = ["Nila's daily work", "Damage from a storm", "Ravi's repairs"]
    result = session.ask(Question(f"What is paragraph {number} mostly about?", options))
    assert (result.choice, result.read, result.share_read(STORY)) == (choice, (result.scope,), 1)
    assert all(result.scope.start <= each.start < result.scope.end for each in result.evidence)


@pytest.mark.parametrize(
    ("options", "answer"),
    [((), "Paragraph 3"), (["Paragraph 1", "Paragraph 3"], "Paragraph 3"), (["2", "3", "4"], "3")],
)
def test_which_paragraph(session, options, answer):
    result = session.ask(Question("Which paragraph tells who mended the hives?", options))
    assert (result.answer, "hammer" in text_of(result.evidence[0])) == (answer, True)


@pytest.mark.parametrize(("question", "choice"), [("Which happened first?", 0), ("Which happened last?", 3)])
def test_first_and_last(session, question, choice):
    assert session.ask(Question(question, EVENTS)).choice == choice


def test_an_ordering_is_the_same_however_its_events_are_given(session):
    results = [session.ask(Question("Put the events in order.", each)) for each in list(permutations(EVENTS))[::9]]
    assert {tuple(each.options[at].text for at in each.choices) for each in results} == {tuple(EVENTS)}
    assert {(each.kind, each.confidence, len(each.evidence)) for each in results} == {
        ("ordering", results[0].confidence, 4)
    }


@pytest.mark.parametrize(
    "story",
    [
        "Ada stood on the stage.\n\nEarlier that day, she lost her flute.\n\nNow the crowd cheered.",
        "Ada stood on the stage. She was sad, because she had lost her flute. Then the crowd cheered.",
        "Ada stood on the stage after she lost her flute. Then the crowd cheered.",
        "Ada lost her flute. Before the crowd cheered, she stood on the stage.",
        "In 1990 Ada stood on the stage. In 1982 she lost her flute. In 1995 the crowd cheered.",
    ],
    ids=["flashback", "past perfect", "after", "before", "years"],
)
def test_events_need_not_be_told_in_their_order(reader, story):
    events = ["Ada stands on the stage.", "The crowd cheers.", "Ada loses her flute."]
    assert reader.ask(story, "Put these events in order.", events).choices == (2, 0, 1)


@pytest.mark.parametrize("question", ["Select two things that Ravi did.", "What did Ravi do? Select all that apply."])
def test_a_selection(session, question):
    options = ["He mended the hives.", "He sold the mill.", "He painted the hives.", "He caught a fish.", "He sang."]
    result = session.ask(Question(question, options))
    assert (result.kind, result.choices, result.choice) == ("selection", (0, 2), 0)
    assert [text_of(each)[:4] for each in result.evidence] == ["Ravi", "Then"]
    turned = session.ask(Question(question, options[::-1]))
    assert (turned.choices, turned.confidence) == ((2, 4), pytest.approx(result.confidence))


@pytest.mark.parametrize(("stem", "answer"), [("Which are true?", "II and III"), ("Which is NOT true?", "I only")])
def test_listed_statements(session, stem, answer):
    question = f"{stem} I. Nila kept goats. II. A storm hit the hives. III. Ravi mended the hives."
    assert session.ask(Question(question, ["I only", "II only", "II and III", "I, II, and III"])).answer == answer


def test_listed_events_in_several_orders(session):
    question = f"What is the right order? 1. {EVENTS[2]} 2. {EVENTS[0]} 3. {EVENTS[1]}"
    assert session.ask(Question(question, ["1, 2, 3", "2, 3, 1", "3, 2, 1"])).choice == 1


def test_part_b_sees_part_a(session):
    quotes = ["Ravi came with a hammer and mended the hives.", "Nila sat on the step and cried."]
    part_b = Question("Part B: Which sentence best supports the answer to Part A?", quotes)
    sad = Question("Part A: How does Nila feel after the storm?", ["Sad", "Proud"])
    helpful = Question("Part A: Which word describes Ravi?", ["Helpful", "Lazy"])
    assert [each.choice for each in session.ask_many([sad, part_b, helpful, part_b])] == [0, 1, 0, 0]
    alone = session.ask(part_b)
    assert (alone.status, alone.kind, alone.unsure) == ("unsupported", "missing part", True)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ('Find the word in paragraph 3 that means "repaired".', "mended"),
        ("Copy the sentence that tells what colour the hives were painted.", "Then he painted them blue."),
    ],
)
def test_a_word_or_a_sentence_of_the_story(session, question, answer):
    result = session.ask(Question(question))
    assert (result.answer, text_of(result.span)) == (answer, answer)


def test_a_feeling_is_written(session):
    result = session.ask(Question("How did Nila feel after the storm?"))
    assert (result.status, result.span, result.is_written) == ("implied", None, True)
    assert result.answer.lower() in ("sad", "upset", "unhappy")
    assert result.evidence


@pytest.mark.parametrize("question", ["What is the main idea?", "Write a good title.", "What lesson does it teach?"])
def test_a_question_about_the_whole_story_is_never_not_stated(reader, question):
    assert reader.ask(STORY, question, unanswerable=0.9).is_written


def test_a_yes_or_no_question_can_be_not_stated(session):
    assert session.ask(Question("Does Nila have a brother?")).status == "not stated"
    assert session.ask(Question("Is Ravi married?")).unsure  # a tie with "Yes", which rounding decides
    assert session.ask(Question("Did Ravi paint the hives red?")).answer == "No"


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("Would you like to keep bees?", "opinion"),
        ("Summarize the story.", "long answer"),
        ("Draw a picture of the mill.", "picture"),
        ("Who is in paragraph 9?", "missing part"),
    ],
)
def test_a_kind_that_cannot_be_answered_is_named(session, question, kind):
    result = session.ask(Question(question))
    assert (result.status, result.kind, result.answer, result.unsure) == ("unsupported", kind, None, True)
    assert result.remark


def test_sorting_by_size_keeps_its_key_and_gets_no_guess(session):
    question = Question("Arrange these from smallest to largest.", ["The mill", "A bee", "A hive"])
    result = session.ask(question)
    assert (result.status, result.kind, result.choices) == ("unsupported", "sorting", ())
    assert with_keys(Item(STORY, question), [1, 2, 0]).keys == (1, 2, 0)


def test_a_second_look_does_not_depend_on_the_options_order(session, monkeypatch):
    monkeypatch.setattr("fsr.answering.single_choice.SURE", 2.0)
    options = ["Bees", "Hens", "Honey"]
    results = [session.ask(Question("What does Nila like?", each)) for each in (options, options[::-1])]
    assert results[0].options == results[1].options[::-1]


def test_a_story_of_one_sentence_gives_a_sure_answer_unless_it_is_about_something_else(reader):
    told, untold = (
        reader.ask(story, "What snack did Katie buy?", ["Chips", "Cookies"])
        for story in ("Katie bought some cookies.", "The bus was late.")
    )
    assert (told.answer, told.unsure, len(told.evidence)) == ("Cookies", False, 1)
    assert (untold.unsure, untold.evidence) == (True, ())


def test_a_long_story_is_read_only_until_the_answer_is_sure(reader):
    story = f"{'The rain fell. ' * 300}Ivo hid the key in a boot. {'The rain fell. ' * 300}"
    result = reader.ask(story, "Where did Ivo hide the key?", ["In a hat", "In a boot"])
    assert (result.choice, len(result.read), result.share_read(story) < 0.25) == (1, 1, True)


def test_read_all_holds_for_a_question_about_the_whole_story(reader):
    story = " ".join([STORY] * 12)
    shares = [reader.ask(story, "What is the main idea?", read_all=each).share_read(story) for each in (False, True)]
    assert shares[0] < shares[1] == 1
