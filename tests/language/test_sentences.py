from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fsr.language.sentences import MAX_SENTENCE_WORDS, WORD, find_sentence_starts
from fsr.language.syntax import parse_syntax


@pytest.mark.parametrize(
    "sentences",
    [
        ['"Stop!" Nila shouted.', '"Who is there?" Ravi asked.'],
        ["“Is it far?” Mrs. Lee asked softly.", "“No!” said the old man.", "They went on."],
        ['"Run!"', "Ben ran to the gate."],
        ['"Is it far?"', 'Ben said, "Not very."'],
        ["Nila said: « Hello!", "I keep bees. »", "Ravi said: « Good! »"],
        ["Rain came.", '"Do not worry!", he said.'],
        ["Dr. J. R. Okafor paid $3.50 at 9 a.m. on Monday.", "She left the U.S.", "The dog was Tom's.", "Sue's ran."],
        ["Dev could not sleep.", "He waited... and waited."],
        [
            '"Is anybody home?"',
            "Nobody answered.",
            "We return at 3 p.m.",
            "Please wait.",
            '"I just… I forgot," he said.',
        ],
        ["tom has a cat.", "he likes it."],
    ],
    ids=lambda sentences: sentences[0][:15].encode("ascii", "replace").decode(),
)
def test_prose_is_cut_into_its_sentences(sentences):
    text = " ".join(sentences)
    assert [text[span.start : span.end] for span in next(parse_syntax([text]))[1]] == sentences


@pytest.mark.parametrize(
    "lines",
    [
        ["Snow on the garden,", "Snow on the wall,", "Robin sits singing", "Over it all."],
        ["the moon", "hangs over the sleeping harbour", "like a lamp", "left on"],
        ["Little lantern in the grass,", "Blinking as the shadows pass."],
        ["What Frogs Eat", "Frogs catch insects with their tongues."],
        ["Winds blow the leaves about", "And put the candles out."],
    ],
)
def test_a_line_of_verse_or_a_heading_is_a_sentence(lines):
    text = "\n".join(lines)
    assert [text[span.start : span.end] for span in next(parse_syntax([text]))[1]] == lines


def test_narrow_prose_is_no_verse():
    assert find_sentence_starts(
        "Early one morning the farmer\ndrove his cart to the town of\nYork, and sold his hens."
    ) == [0]


@given(st.lists(st.sampled_from(["fig, ", "🐸", "word ", ". ", '"', "\n", "Mr. "]), max_size=12), st.integers(1, 90))
def test_sentences_are_bounded_and_lose_no_word(parts, repeats):
    text = "".join(parts) * repeats
    sentences = [WORD.findall(text[start:end]) for start, end in pairwise([*find_sentence_starts(text), len(text)])]
    assert all(0 < len(words) <= MAX_SENTENCE_WORDS for words in sentences)
    assert [word for words in sentences for word in words] == WORD.findall(text)


def test_an_endless_list_has_a_bounded_tree():
    words, _ = next(parse_syntax(["figs, pears, " * 200]))
    assert max(len(word.ancestors) for word in words) < MAX_SENTENCE_WORDS
