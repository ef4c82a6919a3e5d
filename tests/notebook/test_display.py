from dataclasses import replace

import pytest
from lxml import html

from fsr import Result
from fsr.notebook.display import MAX_SENTENCES
from fsr.types import Evidence, Option, Span

HOSTILE = "Bo wrote <b>hi</b> & 2 < 3 ${1+1} {{x}} </style><script>a</script>"
OPTIONS = tuple(Option(text, 0.3) for text in ("cat", "duck", "hen"))


def shown(value):
    """The output without its labels, which stand inside the text."""
    [output] = html.fromstring(value._repr_html_()).find_class("fsr-output")
    labels = [label.text for label in output.find_class("label")]
    for label in output.find_class("label"):
        label.drop_tree()
    return output, labels


def texts(output, name):
    return [each.text_content() for each in output.find_class(name)]


def made(**fields):
    return Result(**{"question": "Which?", "answer": None, "confidence": 0.9, "unsure": False} | fields)


def test_an_answer_marks_its_support_in_the_unchanged_story(reader):
    story = "🐸 Sam slept.\n\n  Katie bought some cookies."
    result = reader.ask(story, "What did Katie buy?")
    output, labels = shown(result)
    assert texts(output, "story") == [story]
    assert "".join(texts(output, "support")) == result.answer
    assert "cookies" in texts(output, "chosen")[0]
    assert {"Commerce_buy", "Goods"} <= set(labels)


def test_the_story_stays_out_of_json_equality_and_repr(reader):
    [result] = reader.ask_many("Mo fed the duck. It was glad.", ["Who fed the duck?"])
    assert result.story.endswith("glad.")
    assert "story" not in result.to_dict()
    assert result == replace(result, story="")
    assert repr(result) == f"Result(answer='Mo', confidence={result.confidence:.2f}, status='answered')"


def test_a_parse_marks_targets_and_lists_roles(reader):
    analysis = reader.parse("Katie bought\nsome cookies. Sue put her coat on.")
    output, labels = shown(analysis)
    assert texts(output, "text") == ["Katie bought some cookies.", "Sue put her coat on."]
    assert {"bought", "cookies"} <= set(texts(output, "target"))
    assert {"Commerce_buy", "Buyer"} <= set(labels)
    assert repr(analysis) == f"Analysis(11 words, 2 sentences, {len(analysis.frames)} frames)"


def test_text_stays_text(reader):
    result = made(question=HOSTILE, answer=HOSTILE, story=HOSTILE, support=(Span(10, 14),))
    for value in (result, replace(result, options=(Option(HOSTILE, 1),)), reader.parse(HOSTILE)):
        output, _ = shown(value)
        assert HOSTILE in output.text_content()
        assert not output.xpath("//script | //b[text()='hi']")


@pytest.mark.parametrize(
    ("fields", "chosen", "remark"),
    [
        ({"kind": "choice", "choice": 1, "options": OPTIONS}, ["✓ duck 30%"], ""),
        ({"kind": "selection", "choices": (0, 2), "options": OPTIONS}, ["✓ cat 30%", "✓ hen 30%"], ""),
        ({"kind": "ordering", "choices": (2, 0, 1), "options": OPTIONS}, ["2 cat", "3 duck", "1 hen"], ""),
        ({"status": "implied", "answer": "kind"}, ["✓kind90%"], "Written by the model"),
        ({"status": "not stated"}, [], "doesn't say"),
        ({"status": "unsupported", "kind": "opinion", "options": OPTIONS}, [], "own opinion"),
    ],
)
def test_every_kind_of_answer_is_shown(fields, chosen, remark):
    output, _ = shown(made(**fields))
    assert [" ".join(row.split()) for row in texts(output, "chosen")] == chosen
    assert remark in output.text_content()


def test_long_output_is_cut_and_says_so(reader):
    story = "The rain fell. " * 1_000
    output, _ = shown(made(story=story, evidence=(Evidence(15, 29, 1),), support=(Span(19, 23),)))
    assert (texts(output, "story"), "only its evidence" in output.text_content()) == (["The rain fell."], True)
    output, _ = shown(reader.parse(story[: 15 * (MAX_SENTENCES + 2)]))
    assert (len(texts(output, "text")), "2 more" in output.text_content()) == (MAX_SENTENCES, True)
