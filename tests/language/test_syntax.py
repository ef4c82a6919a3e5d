from hypothesis import given
from hypothesis import strategies as st

from fsr.language.syntax import parse_syntax


def parse(text):
    return next(parse_syntax([text]))


def test_ancestors_run_from_the_head_to_the_root():
    words, _ = parse("Katie bought some chocolate cookies.")
    assert [words[index].text for index in words[3].ancestors] == ["cookies", "bought"]
    assert (words[1].head, words[1].ancestors) == (None, ())


def test_hard_wrapping_changes_no_tree():
    plain, wrapped = parse("Ann sold the cake that she baked.")[0], parse("Ann sold the\r\ncake  that she\n\tbaked.")[0]
    assert [(word.text, word.head) for word in wrapped] == [(word.text, word.head) for word in plain]


def test_a_blank_line_ends_a_sentence():
    text = "The red kite\n\nTom has a kite"
    assert [text[span.start : span.end] for span in parse(text)[1]] == ["The red kite", "Tom has a kite"]


@given(st.text(min_size=1).filter(str.strip))
def test_words_cover_all_but_white_space(text):
    words, _ = parse(text)
    assert all(text[word.start : word.end] == word.text for word in words)
    assert "".join(word.text for word in words) == "".join(text.split())
