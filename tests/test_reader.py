"""The shipped `base`, as a program uses it."""

import json
import subprocess
import sys
from itertools import permutations

import numpy as np
import pytest

from fsr import InputError, LimitError, Question, Reader
from fsr.formats import read_items
from fsr.paths import ASSETS
from fsr.types import Item
from fsr.worksheets.answer_sheet import answer_items
from fsr.worksheets.marking import mark

MO = "Mo fed the duck."


@pytest.mark.parametrize("item", read_items(ASSETS / "examples.jsonl"), ids=lambda item: item.id)
def test_is_right_on_the_pages_examples(reader, item):
    result = reader.ask(item.story, item.question.text, item.question.options)
    assert mark(item, result).is_right


def test_the_result_is_plain_json_with_exact_offsets(reader):
    story = "🐸🐸 Zoe\u0308 slept in the café.\r\n\r\n  Pia found a coin. It rained."
    result = reader.ask(story, "What did Pia find?", options=["A ﬁg", "A coin"]).to_dict()
    assert json.loads(json.dumps(result)) == result
    assert (result["answer"], result["choice"], result["span"], result["unsure"]) == ("A coin", 1, None, False)
    assert sum(option["probability"] for option in result["options"]) == pytest.approx(1)
    assert story[result["evidence"][0]["start"] : result["evidence"][0]["end"]] == "Pia found a coin."
    assert result["read"] == [{"start": 0, "end": len(story)}]


def test_all_24_orders_give_the_same_probabilities(reader):
    questions = [Question("What did Mo feed?", order) for order in permutations(["duck", "cat", "cow", "hen"])]
    results = reader.ask_many(MO, questions)
    assert len({frozenset(result.options) for result in results}) == 1
    assert {result.answer for result in results} == {"duck"}


def test_equal_options_are_a_stated_tie(reader):
    result = reader.ask(MO, "What did Mo feed?", ["cat", "duck", "duck "])
    assert (result.tied, result.unsure) == ((1, 2), True)
    assert result.options[1].probability == result.options[2].probability


def test_other_questions_change_nothing(reader):
    asked = {"question": "Who fed the duck?", "options": ["Mo", "Al"]}
    assert reader.ask_many(MO, [Question("What did Mo feed?", ["duck", "hen"]), asked])[1] == reader.ask(MO, **asked)


def test_questions_that_are_parsed_together_get_their_own_results(reader):
    items = read_items(ASSETS / "examples.jsonl")
    questions = [item.question for item in items] + [Question("Did Mo feed the duck?"), Question("Who is Mo?")]
    alone = [reader.about(MO).ask(question) for question in questions]
    assert reader.ask_many(MO, questions) == alone
    refused = Item(MO, Question("Who?", ["Mo", "\ud83d"]))
    first, second, third = answer_items(reader.about, [Item(MO, questions[0]), refused, Item(MO, questions[1])])
    assert (first.result, second.result, third.result) == (alone[0], None, alone[1])


def test_explains_the_papers_case_study(reader):
    story = (
        "Katie went to the store. She looked around for the flowers. She wanted cookies not chips. "
        "She found some chocolate cookies. Katie then looked for a bow."
    )
    result = reader.ask(story, "What snack did Katie buy?", ["Chips", "Chocolate cookies", "Flowers", "Bows"])
    assert result.answer == "Chocolate cookies"
    [link] = result.frame_paths
    assert link.frames == ("Commerce_buy", "Shopping", "Seeking", "Locating")
    assert [story[each.start : each.end] for each in (link.story, *result.support)] == ["found", "chocolate cookies"]
    buying = next(each for each in result.frame_attention if each.lexical_unit == "buy.v")
    assert sum(unit.weight for unit in buying.lexical_units) == pytest.approx(1)  # the frame's five other units


def test_the_expected_share_of_unanswerable_questions_moves_the_verdict(reader):
    story, question = "Mo fed the duck before lunch.", "What did Mo feed after lunch?"
    assert [reader.ask(story, question, unanswerable=share).status for share in (0, 0.99)] == ["answered", "not stated"]
    with pytest.raises(InputError, match="from 0 to under 1"):
        reader.ask(story, question, unanswerable=50)


@pytest.mark.parametrize(
    ("story", "question", "options", "error", "message"),
    [
        (" \n\u200b", "Who?", ["a", "b"], InputError, "story is empty"),
        (None, "Who?", ["a", "b"], InputError, "must be text"),
        ("Mo \ud83d", "Who?", ["a", "b"], InputError, "broken character"),
        (MO, "", ["a", "b"], InputError, "question is empty"),
        (MO, "Who?", ["a"], InputError, "single option"),
        ("Había una vez un gato que vivía en una casa.", "Who?", None, InputError, "story does not seem to be in Eng"),
        (MO, "谁喂了鸭子?", None, InputError, "question does not seem to be in English"),
        (MO, "Who?", "ab", InputError, "list of texts"),
        (MO, "Who?", ["a", " "], InputError, "Option 2 is empty"),
        (MO, "Who?", list("abcdefghijk"), LimitError, "limit is 10"),
        (MO, "why " * 500, ["a", "b"], LimitError, "limit is 1,000"),
        ("a" * 200_001, "Who?", ["a", "b"], LimitError, "limit is 200,000"),
        (MO, "What fell?", ["x-" * 450, "y-" * 450], LimitError, "limit is 1,024"),
    ],
    ids=lambda value: str(value)[:20].encode("ascii", "replace").decode(),
)
def test_bad_input_is_named(reader, story, question, options, error, message):
    with pytest.raises(error, match=message):
        reader.ask(story, question, options)


@pytest.mark.parametrize(
    ("bad", "error"),
    [(Question("Who?", ["Mo"]), InputError), (7, InputError), (Question("Who?", ["x-" * 450, "y-" * 450]), LimitError)],
)
def test_a_batch_names_its_bad_question(reader, bad, error):
    with pytest.raises(error, match=r"^Question 2: "):
        reader.ask_many(MO, ["Who fed the duck?", bad, "What did Mo feed?"])


def test_numpy_arrays_are_taken_as_lists(reader):
    asked, options = "What did Mo feed?", np.array(["cat", "duck"])
    expected = reader.ask(MO, asked, ["cat", "duck"])
    assert reader.ask(MO, asked, options) == expected
    assert reader.ask_many(MO, [Question(asked, options), {"question": asked, "options": options}]) == [expected] * 2
    assert reader.ask_many(MO, np.array([asked])) == [reader.ask(MO, asked)]
    with pytest.raises(InputError, match="Option 1 must be text, not int"):
        reader.ask(MO, asked, np.arange(2))


@pytest.mark.parametrize("device", ["gpu", "cuda:99", "hpu", 1.5])
def test_a_device_that_cannot_be_used_gets_a_remedy(device):
    with pytest.raises(InputError, match='Choose "cpu"'):
        Reader.from_pretrained("base", device=device)


def test_a_long_text_is_parsed_in_chunks_of_whole_sentences(reader, monkeypatch):
    monkeypatch.setattr("fsr.language.annotator.CHUNK_CHARACTERS", 2_000)
    sentence, pauses = "Katie, who was hungry, bought some chocolate cookies at the store.", []
    text = " " * 3_000 + f"{sentence} " * 70 + " " * 3_000
    analysis = reader.parse(text, pause=lambda: pauses.append(None))
    assert len(pauses) == 3
    assert [text[each.start : each.end] for each in analysis.sentences] == [sentence] * 70
    assert [analysis.words[word.head].text for word in analysis.words if word.text == "cookies"] == ["bought"] * 70
    assert [text[each.start : each.end] for each in analysis.frames if each.name == "Commerce_buy"] == ["bought"] * 70


def test_a_pause_that_raises_stops_the_work_and_spoils_nothing(reader):
    stops = [TimeoutError()]

    def pause():
        if stops:
            raise stops.pop()

    session = reader.about(MO, pause=pause)
    with pytest.raises(TimeoutError):
        session.ask(Question("Who fed the duck?"))
    assert session.ask(Question("Who fed the duck?")) == reader.ask(MO, "Who fed the duck?")


def test_importing_loads_nothing_heavy():
    code = "import sys, fsr, fsr.cli.commands; print({'torch', 'spacy', 'gradio', 'train'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_answering_does_not_wait_for_transformers_to_import(reader):
    code = "import sys, fsr; fsr.Reader.from_pretrained('base').ask('Mo ran.', 'Who?')"
    code += "; print('transformers' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_a_cache_that_cannot_be_written_is_named(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FSR_CACHE", str(tmp_path / "file"))
    with pytest.raises(InputError, match="Set FSR_CACHE"):
        Reader.from_pretrained("base")
