import pytest

from fsr.wording.answers import follows_up, needs_a_person, unit_to_find
from tests.wording.tables import cases

UNITS = {
    "word": """
        Find a word in paragraph 3 that means squashed.
        Find and copy one word that shows Mo is tired.
        Which word in the story means the same as "big"?
        Which word from line 4 tells you it was cold?
        What word does the author use to describe the sea?
        Write down the word that is the opposite of wet.
        Look at stanza 2. Circle the adjective that means very small.
        Give a synonym for "quick" from the text.
        Find another word for happy in the story.
    """,
    "sentence": """
        Copy the sentence that shows Mo is afraid.
        Which sentence from the story best supports the idea that Al is kind?
        Underline the sentence which tells where Mo lives.
        Which line suggests that night is coming?
        Write a sentence from the passage that proves it.
        Find and write down the sentence where Mo apologises.
        Quote the line in which the poet names the river.
    """,
    "paragraph": """
        Which paragraph tells what went wrong?
        In which paragraph does Mo find the key?
        Write the number of the paragraph that describes the storm.
    """,
    "stanza": "Which stanza is about winter?",
    None: """
        What does the word brittle mean?
        What is the meaning of the word "dusk" in line 3?
        Which word best describes Mo?
        What word was written on the note?
        Write a sentence that explains why Mo left.
        Write a sentence using the word "dusk".
        What sentence did the judge give?
        Which line did Mo stand in?
        What is paragraph 2 about?
        Why did Mo ask "which word means cat"?
    """,
}
FOLLOWS = {
    True: """
        Part B: Which detail shows this?
        PART B Select two quotations.
        Which sentence best supports the answer to Part A?
        Which detail from the story supports your answer in part A?
        Which quotation gives the best evidence for the answer to the previous question?
        Which line best supports your answer?
        Choose the detail that supports the answer above.
        Which detail supports your answer to question 4?
        Which detail shows why you chose your answer to 4a?
        How do you know?
    """,
    False: """
        Part A: How does Mo feel?
        This question has two parts. First, answer Part A. Then, answer Part B. How does Mo feel?
        How does Mo feel? Use two details to support your answer.
        What is the theme, and which details support your answer?
        How do you know that Mo is sad?
        What part a dog plays is told where?
        What was the last question the teacher asked?
        Which part of the boat broke?
    """,
}
PERSONS = {
    "picture": """
        Look at the picture. What is Mo holding?
        What does the illustration show about Al?
        How does the photograph help the reader?
        Draw your favourite scene.
        Use the diagram to name the parts.
    """,
    "opinion": """
        Would you like to live on a boat? Why?
        Have you ever lost something?
        What was your favorite part of the story?
        If you were Mo, what would you do?
        Write about a time when you were brave.
        In your opinion, was Al right?
        How did the ending make you feel?
        Do you have a pet?
        Did you enjoy the story?
    """,
    "long answer": """
        Summarize the story in two sentences.
        Write a letter to Mo.
        Write a short diary entry as Al.
        Retell the story in your own words.
        Make up a new ending.
    """,
    None: """
        What did Mo find on the map?
        What happens in the photosynthesis lesson?
        What did Mo draw?
        Draw a conclusion about Al.
        Draw on the text to explain why Mo left.
        Why do you think Mo left?
        In your own words, why did Mo leave?
        Why did Al ask, "Would you like some tea?"
        Give two reasons from the story.
        Write a word from the poem that means cold.
        Who had to write a letter?
        Which would you like best? | tea | milk
    """,
}


@pytest.mark.parametrize(("text", "options", "unit"), cases(UNITS))
def test_unit_to_find(text, options, unit):
    assert unit_to_find(text) == unit


@pytest.mark.parametrize(("text", "options", "follows"), cases(FOLLOWS))
def test_follows_up(text, options, follows):
    assert follows_up(text) == follows


@pytest.mark.parametrize(("text", "options", "kind"), cases(PERSONS))
def test_needs_a_person(text, options, kind):
    assert needs_a_person(text, "Mo had an old map.", options) == kind
