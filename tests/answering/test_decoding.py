from types import SimpleNamespace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from fsr.answering import spans
from fsr.answering.open_questions import choose_span
from fsr.answering.passage_scores import PassageScores
from fsr.answering.passages import Passages, merge
from fsr.english import implied_options
from fsr.language.answer_match import match_answer
from fsr.language.options import read_options
from fsr.model.calibration import Calibration
from fsr.types import Question, Span
from fsr.worksheets.marking import Mark, Score


@given(size=st.integers(1, 60), seed=st.integers(0, 999))
def test_the_span_decoder_agrees_with_brute_force(size, seed):
    words = [Span(index, index + 1) for index in range(size)]
    table = torch.rand(size, 20, generator=torch.Generator().manual_seed(seed), dtype=torch.double)
    table[torch.arange(size)[:, None] + torch.arange(20) >= size] = 0
    left = {Span(first, first + extra + 1): float(table[first, extra]) for first, extra in table.nonzero().tolist()}
    expected = []
    while left and len(expected) < spans.MAX_SPANS:
        best = max(left, key=left.get)
        overlapping = [span for span in left if span.start < best.end and best.start < span.end]
        expected.append((best, pytest.approx(sum(map(left.pop, overlapping)))))
    assert spans.decode_spans(table, words) == expected


@given(
    st.lists(
        st.sampled_from(["Mr. Lee ran. ", "word " * 30, "\n\n", "x" * 90, "🐸", "  ", "½!", '"Go!" ']),
        min_size=1,
        max_size=60,
    )
)
def test_passages_fit_and_cover_the_story(reader, parts):
    story, tokenizer = "".join(["Hi ", *parts]), reader.network.packer.tokenizer
    passages = Passages(story, SimpleNamespace(tokenizer=tokenizer, max_pieces=80))
    assert "".join(map(passages.text, passages.chunks)) == story
    assert all(passages.text(chunk).strip() for chunk in passages.chunks)
    assert merge(passages.spans) == (Span(0, len(story)),)
    assert max(len(tokenizer.split(passages.text(span))[0]) for span in passages.spans) <= 70


def test_a_run_of_emoji_is_cut_though_it_is_one_piece(reader):
    story = f"Mo fed the duck. It ran. {'🐸' * 20_000}"
    passages = Passages(story, reader.network.packer)
    assert max(span.end - span.start for span in passages.spans) < 500
    assert "duck" in reader.ask(story, "What did Mo feed?").answer


def test_passages_are_ranked_on_lemmas(reader):
    passages = Passages(f"{'The rain fell. ' * 300}Ada bought geese. {'The rain fell. ' * 300}", reader.network.packer)
    assert "geese" in passages.text(passages.rank(Question("Who would buy a goose?"))[0])
    assert passages.rank(Question("?")) == passages.spans


def test_passages_end_with_sentences(reader):
    passages = Passages("Mr. Lee met Mrs. Day by the old mill. " * 200, reader.network.packer)
    assert len(passages.spans) > 4
    assert all(passages.text(span).endswith("mill. ") for span in passages.spans)


@pytest.mark.parametrize(
    ("last", "named"),
    [
        ("All of the above.", "fig, jam and pear"),
        ("none of these", None),
        ("Both A and C", "jam and pear"),
        ("(a) & (b) only", "fig and pear"),
        ("Neither A nor B", None),
        ("None", "None"),
        ("All of them", "All of them"),
        ("F and G", "F and G"),
        ("Both F and G", "fig and pear"),
        ("Both 1 and 3", "jam and pear"),
        ("1 and 3", "1 and 3"),
        ("Both 2 and 7", "Both 2 and 7"),
    ],
)
def test_options_that_name_others(last, named):
    options = read_options(["pear", "fig", "jam", last])
    assert dict(enumerate(options.plain)).get(options.meanings[-1]) == named


@pytest.mark.parametrize(
    ("question", "options"),
    [
        ("Did Mo run?", ("Yes", "No")),
        ("True or false: Mo ran.", ("True", "False")),
        ("Did Mo run or walk?", ()),
        ("Can you name the duck?", ()),
        ("Who is Mo?", ()),
        ("Will bought _____ at the fair.", ()),
        ("Will Mo run?", ("Yes", "No")),
    ],
)
def test_options_that_go_without_saying(question, options):
    assert implied_options(question) == options


@pytest.mark.parametrize(
    ("answer", "accepted", "expected"),
    [
        ("The Duck!", ["a duck"], (True, 1)),
        ("old grey duck", ["cat", "grey duck"], (False, 0.8)),
        (None, [], (True, 1)),
        ("duck", [], (False, 0)),
        (None, ["duck"], (False, 0)),
    ],
)
def test_squads_measures(answer, accepted, expected):
    assert match_answer(answer, accepted) == expected


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How tall is Mo?", None),
        ("Who is taller, Mo or Jo?", "Mo"),
        ("Which of Mo and Jo ran?", "Mo"),
        ("Who ran?", "Mo"),
    ],
)
def test_a_span_that_repeats_the_question_is_no_answer(question, answer):
    story, stated = SimpleNamespace(sentences=[Span(0, 7)]), torch.tensor([3.0, 0, 0]).double()
    found = PassageScores([story], None, None, stated, [spans.Candidate(Span(0, 2), 0.99)], [], torch.ones(1, 1), None)
    result, _ = choose_span("Mo ran.", Question(question), [found], Calibration().double(), read_whole=True)
    assert (result.answer, result.unsure) == (answer, answer is None)


def test_calibration_error():
    marks = [Mark(right, right, sure, right) for right, sure in ((True, 0.95), (False, 0.95), (True, 0.6), (True, 1.0))]
    assert Score.of(marks, is_open=False).calibration_error == pytest.approx((0.9 + 0.4) / 4)
