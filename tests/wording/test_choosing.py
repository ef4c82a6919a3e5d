"""Wordings, one to a line, under what each asks for. Options follow a bar, where they matter."""

import pytest

from fsr.types import Question
from fsr.wording.choosing import ALL_THAT_APPLY, asks_for_order, count_to_select, find_moment, read_statements
from tests.wording.tables import cases

COUNTS = {
    2: """
        Which TWO things did Mo find?
        Which two details show that Mo is brave? | He swam. | He hid. | He climbed. | He ran.
        Which two sentences show it? | Mo ran, and hid. | Al sat, then stood. | It rained. | Bo and Al left. | It froze.
        What did Mo pack? Tick two.
        How is Mo described? Tick (\u2713) two boxes.
        What did Mo pack? (Select 2)
        What did Mo pack? - choose two
        Select the **two** best answers.
        Circle both correct answers.
        Put a tick next to two things that Mo did.
        Draw a circle around the two words that rhyme.
        Based on the story, choose two ways in which Mo changes.
        What are two reasons why Mo left?
        What are the two main ideas of the article?
        Which of the following TWO statements are true?
        Why did Mo leave? There are two correct answers.
        Two of these are true. Which ones?
        Part B: Which two quotations support the answer to Part A?
        Give two reasons why the boat sank.
        Pick any two.
    """,
    3: """
        Select THREE sentences that belong in a summary.
        Click on the 3 animals that Mo saw.
        Of these tools, which three did Al use?
    """,
    ALL_THAT_APPLY: """
        What did Mo see? Select all that apply.
        What did Mo see? (check ALL that apply)
        Tick all the true statements.
        Choose every answer that is correct.
        Mark each sentence that is a fact.
        Select one or more:
        What did Mo see? You may choose more than one answer.
        Which are true? More than one may be correct.
        What did Mo see? (Multiple answers possible)
        Choose up to three.
        Select two or more options.
        Which two ran? (Select all that apply.) | a cat and a dog | a hen and a fox | an owl and a bat
    """,
    None: """
        Why did Mia pick two apples?
        Why did Gran say, "Hurry up. Pick two"?
        Which two animals ran? | A cat and a dog | A hen and a fox | An owl and a bat
        Which two words rhyme? | cat - hat | dog - day | sun - sea
        Between which two paragraphs does it belong? | 1 and 2 | 2 and 3 | 3 and 4
        What are the two boys doing?
        What were the three bears eating?
        What are both girls afraid of?
        Which of these three animals is the largest?
        Which of the two roads did Mo take?
        What two-word phrase does Mo repeat?
        The barn in which two owls lived was _____.
        Choose the best answer.
        Choose the answer that has two meanings.
        Mark all your answers on the answer sheet.
        Mark each statement true or false.
        Circle each correct answer.
        Do not choose more than one answer.
        Choose all of the above if unsure.
        What did Mo do with all that money?
        Which statement is true of all that are invited?
        Choose two. | Mo | Al
    """,
}
ORDERS = {
    True: """
        Put these events in order.
        Put the following events from the story in the correct order.
        Place the sentences in chronological order.
        Number the events from 1 to 4.
        Number these sentences 1-5 to show the order in which they happen.
        Write 1, 2 and 3 in the boxes to show the order.
        Use the numbers 1 to 4 to put the events in order.
        Arrange the steps from first to last.
        Sequence the events.
        Order the following:
        Reorder the jumbled sentences.
        Drag the events into the right sequence.
        Read the events below, then put them in order.
        List the events in the order they happened.
        Can you put these events in order?
        These events are mixed up. Number them.
        Show the order in which the animals help.
        Create a timeline by putting these events in order.
        Fill in the timeline of Mo's life with these events.
        Rank these events from earliest to most recent.
        Complete the chart by ordering what happens.
        How should these five events be arranged?
        In what order did these things happen? | Mo woke. | Mo ate. | Mo left.
        What is the correct order of these events? | Mo woke. | Mo ate. | Mo left.
        Put these in order. | Mo fed the duck | Mo fed the hen | Mo fed the cat
        Put these in order. | At six, Mo woke. | Later, he ate. | At noon, he left.
    """,
    False: """
        Why did Mo climb the hill in order to see the sea?
        What did the old man order?
        Write the order that the king gave.
        Why did Al say "put the books in order"?
        Who put the shelves in order?
        Why does the author use chronological order?
        Which list shows the events in the correct order? | Mo wakes and eats. | Lunch comes before dawn.
        Put these words in alphabetical order.
        Arrange the animals from smallest to largest.
        Put the events in order. | 1, 2, 3 | 2, 1, 3 | 3, 2, 1
        Put the events in order. | bac | cab | abc
        In what order did Mo feed them? | duck, hen | hen, cat | cat, duck
        What is the correct order of events? | Mo wakes \u2192 he eats | Al calls \u2192 they leave
        Number the paragraphs as you read.
        Which event belongs in the timeline?
        Complete the timeline. Which event is missing?
        List two things that Mo packed.
    """,
}
MOMENTS = {
    "first": """
        Which happened first?
        Which event happens FIRST in the story?
        What is the first thing that Mo does?
        What did Mo do first when he got home?
        Who was the first to arrive?
        Which is the earliest event?
        Which of these happened first? Tick one.
    """,
    "last": """
        Which of these happened last?
        What was the very last thing Mo packed?
        What is the final step?
        Which event happened most recently?
        Which of these happened last in Mo's life?
    """,
    "after": """
        What did Mo do right after lunch?
        What happened immediately after the bell rang?
        Which event comes after the storm?
        What does Mo do first after finding the spring?
        Which step directly follows the boiling?
        Which event takes place after Mo leaves?
    """,
    "before": """
        What happened just before the boat sank?
        Which event occurs before the race?
    """,
    None: """
        How did Mo feel at first?
        Who put out the fire at last?
        How long did the storm last?
        Why did the plane land soon after it took off?
        Why should we do the hardest task first?
        Who came last in the race?
        Who won first place?
        What is Mo's last name?
        What did Mo eat last night?
        What is the first paragraph about?
        Who said "me first"?
        What did Mo do last after lunch?
        Who looked after the dog?
    """,
}
LISTED = "I. Mo ran. II. Al sat. III. Bo hid."


@pytest.mark.parametrize(("text", "options", "count"), cases(COUNTS))
def test_count_to_select(text, options, count):
    assert count_to_select(text, options) == count


@pytest.mark.parametrize(("text", "options", "is_asked"), cases(ORDERS))
def test_asks_for_order(text, options, is_asked):
    assert asks_for_order(text, options) == is_asked


@pytest.mark.parametrize(("text", "options", "moment"), cases(MOMENTS))
def test_find_moment(text, options, moment):
    assert find_moment(text) == moment


@pytest.mark.parametrize(
    ("text", "options", "named"),
    [
        (f"Which? {LISTED}", ["I only", "II and III only", "I, II, and III"], [(0,), (1, 2), (0, 1, 2)]),
        (f"Which? {LISTED}", ["Both I & II", "Only statement III is true.", "None of these"], [(0, 1), (2,), ()]),
        (f"Which? {LISTED}", ["Neither I nor II", "All of the above", "All three"], [(), (0, 1, 2), (0, 1, 2)]),
        (f"Which? {LISTED}", ["I but not II", "III only"], [(0,), (2,)]),
        (f"{LISTED} Which?", ["I", "II"], [(0,), (1,)]),
        ("Which?\nStatement I: Mo ran.\nStatement II: Al sat.\nStatement III: Bo hid.", ["I", "III"], [(0,), (2,)]),
        ("Which? (i) Mo ran. (ii) Al sat. (iii) Bo hid.", ["(i) and (ii)", "(iii) alone"], [(0, 1), (2,)]),
        ("Which? 1) Mo ran. 2) Al sat. 3) Bo hid.", ["3 \u2192 1 \u2192 2", "2-1-3"], [(2, 0, 1), (1, 0, 2)]),
        ("Which? a. Mo ran. b. Al sat. c. Bo hid.", ["bca", "c, then a, then b"], [(1, 2, 0), (2, 0, 1)]),
        ("Which? \u2460Mo ran.\u2461Al sat.\u2462Bo hid.", ["\u2460\u2462", "\u2461"], [(0, 2), (1,)]),
    ],
)
def test_read_statements(text, options, named):
    found = read_statements(Question(text, options))
    assert found == ("Which?", ["Mo ran.", "Al sat.", "Bo hid."], named)
    assert found.are_ordered == all(len(each) == 3 for each in named)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (f"Who hid? {LISTED}", ["Mo", "Bo"]),
        (f"Which? {LISTED}", []),
        (f"Which? {LISTED}", ["I only", "IV only"]),
        ("He fought in World War I. Did he fight in World War II. Which?", ["All his life", "None"]),
        ("Mo had 1. Al had 2. How many had they?", ["1", "2", "3"]),
    ],
)
def test_what_lists_no_statements(text, options):
    assert read_statements(Question(text, options)) is None
