"""Cards and downloads for each kind of result, and what a run sends when it fails."""

import asyncio
import csv
import json
from dataclasses import replace
from types import SimpleNamespace

import gradio as gr
import pytest
from markupsafe import Markup

from fsr import InputError
from fsr.types import Evidence, Item, Option, Question, Result, Span
from fsr.ui.plain_names import name_models
from fsr.ui.reasons import find_reason
from fsr.ui.results_panel import stream_results
from fsr.ui.uploads import own_upload
from fsr.ui.view import describe_card, describe_downloads
from fsr.worksheets.answer_sheet import AnsweredItem

STORY = "Mo woke up.\n\nMo fed the duck, and walked to the pond."
OPTIONS = (Option("fed", 0.9), Option("woke", 0.8), Option("sang", 0.1))
SURE = Result(question="What?", answer=None, confidence=0.8, unsure=False, evidence=(Evidence(13, len(STORY), 1),))


def show(result, reason=None, without=None, **item):
    """The card's text, the report's text and the row of the CSV."""
    asked = Item(STORY, Question("What?", [option.text for option in result.options]), **item)
    answered = AnsweredItem(asked, result, without=without or {})
    card = json.loads(describe_card(answered, 0, 0, [], reason))["html"]
    downloads = describe_downloads([answered], [STORY], "")
    [row] = csv.DictReader(downloads[".csv"].splitlines())
    return Markup(card).striptags(), Markup(downloads[".html"]).striptags(), row


def test_a_selection_ticks_every_choice():
    result = replace(SURE, kind="selection", answer="fed; woke", choice=0, choices=(0, 1), options=OPTIONS)
    card, report, row = show(result, keys=(0, 1))
    assert "A fed ✓ Key 90% B woke ✓ Key 80% C sang 10%" in card
    assert (report.count("✓"), row["letter"], row["key"]) == (2, "A, B", "A, B")


def test_an_ordering_is_in_its_order():
    result = replace(SURE, kind="ordering", answer="woke; sang; fed", choice=1, choices=(1, 2, 0), options=OPTIONS)
    card, report, row = show(result)
    assert "B woke first C sang then A fed last Confidence in this order: 80%" in card
    assert (report.index("B. woke") < report.index("C. sang") < report.index("A. fed"), row["letter"]) == (
        True,
        "B, C, A",
    )


def test_a_written_answer_says_so_and_cites_its_evidence():
    card, report, row = show(replace(SURE, answer="He was kind", status="implied"))
    for text in (card, report, " ".join(row.values())):
        assert all(each in text for each in ("He was kind", "Written by the model", "Mo fed the duck"))
    assert "paragraph 2" in card
    assert "paragraph 2" in report


def test_a_question_for_a_person_has_its_remark_and_no_confidence():
    result = replace(SURE, kind="opinion", status="unsupported", evidence=())
    card, report, row = show(result)
    for text in (card, report.partition("Questions")[2], " ".join(row.values())):
        assert (result.remark in Markup(text).unescape(), "%" in text) == (True, False)


def test_a_guess_at_a_question_that_cannot_be_answered_is_called_one():
    result = replace(SURE, kind="picture", status="unsupported", answer="fed", choice=0, choices=(0,), options=OPTIONS)
    card, report, _ = show(result)
    assert all("A guess all the same: fed" in text for text in (card, report))
    assert "%" not in card


def test_what_if_names_the_branch_that_matters():
    result = replace(SURE, answer="the duck")
    card, *_ = show(result, without={"syntax": replace(SURE, answer="the pond"), "frames": result})
    assert "Without syntax, the answer would be “the pond”." in card


@pytest.mark.parametrize(
    ("words", "path", "sentence"),
    [
        ("the pond", ["pond", "to", "walked"], "“the pond” fills the role goal of “walked” (frame: self motion)."),
        ("walked to the pond", ["walked"], "The answer rests on “walked to the pond” in paragraph 2."),
    ],
)
def test_with_no_link_the_reason_is_the_nearest_verb(annotator, words, path, sentence):
    result = replace(SURE, answer=words, support=(Span(STORY.index(words), STORY.index(words) + len(words)),))
    reason = find_reason(result, annotator.annotate([STORY])[0])
    assert [STORY[word.start : word.end] for word in reason.path] == path
    assert sentence in show(result, reason)[0]


def test_only_the_shipped_pair_are_named_by_what_they_offer():
    assert list(name_models(["large", "base", "mine"]).values()) == ["More accurate", "Faster", "mine"]
    assert name_models(["base", "mine"]) == {"base": "base", "mine": "mine"}


def test_an_error_of_gradio_ends_a_run_as_text():
    async def run(*_):
        yield {"status": "Answering"}
        raise gr.Error('Your quota is spent. <a href="/join">Sign up</a> for more.')

    async def collect():
        return [each async for each in stream_results(SimpleNamespace(run=run), STORY, "Who?", "", False, check=False)]

    assert asyncio.run(collect())[-1] == {"error": "Your quota is spent. Sign up for more."}


def test_an_upload_is_given_to_one_caller_and_no_other_is_touched(tmp_path):
    mine, theirs, shared, unsent = (tmp_path / f"{name}.txt" for name in ("a" * 32, "b" * 32, "quiz", "c" * 32))
    for path in (mine, theirs, shared, unsent):
        path.write_text("The same worksheet.")
    page = SimpleNamespace(upload_file_set=set(map(str, (mine, theirs, shared))))
    with own_upload(page, str(mine)) as path:
        for refused in (mine, shared, unsent):
            with pytest.raises(InputError, match="did not arrive"), own_upload(page, str(refused)):
                pass
        assert path.read_text() == "The same worksheet."
    assert set(tmp_path.iterdir()) == {theirs, shared, unsent}
