"""Two tasks whose answers are in the annotations alone. The words are random, and so is the encoder."""

import random
from functools import cache

import pytest
from accelerate import Accelerator

from fsr.language.syntax import find_ancestors
from fsr.types import Analysis, Frame, Item, Question, Role, Span, Word
from train.data import annotations
from train.data.datasets import OWN_QUESTIONS, Corpus
from train.progress import Progress
from train.reader.run import ReaderRun
from train.recipe import load_recipe

NAMES = "cat dog hen cow pig fox owl bee ant rat box cup hat pen bag map key toy bed bus".split()  # noqa: SIM905
FRAMES = [
    ("Commerce_buy", "buy.v", ["Buyer", "Goods"]),
    ("Ingestion", "eat.v", ["Ingestor", "Ingestibles"]),
    ("Theft", "steal.v", ["Perpetrator", "Goods"]),
]
SIZE, QUESTIONS = 6, 500


def analyse(names, heads, frames=()):
    """`frames` lists each one's entry of FRAMES, its target's word, and its roles' words by name."""
    spans = [Span(4 * place, 4 * place + 3) for place in range(len(names))]
    words = [
        Word(name, span.start, span.end, name, "NOUN", head, "dep", ancestors)
        for name, span, head, ancestors in zip(names, spans, heads, find_ancestors(heads), strict=True)
    ]
    evoked = [
        Frame(
            name,
            spans[target].start,
            spans[target].end,
            unit,
            roles=tuple(Role(role, spans[place].start, spans[place].end) for role, place in roles.items()),
            target=(spans[target],),
        )
        for (name, unit, _), target, roles in frames
    ]
    return Analysis(tuple(words), (Span(0, spans[-1].end),), tuple(evoked))


def ask_the_tree(generator, names):
    """The story is a chain in a random order. The answer is the word whose head the question names."""
    order = generator.sample(range(SIZE), SIZE)
    heads = [order[order.index(word) - 1] if word != order[0] else None for word in range(SIZE)]
    answer = generator.choice(order[1:])
    return analyse(names, heads), analyse([names[heads[answer]]], [None]), answer


def ask_the_frames(generator, names):
    """The story has two frames. The answer fills the role of one that "who" fills in the question."""
    order, kinds = generator.sample(range(SIZE), SIZE), generator.sample(FRAMES, 2)
    frames = [
        (kind, target, dict(zip(kind[2], fillers, strict=True)))
        for kind, (target, *fillers) in zip(kinds, [order[:3], order[3:]], strict=True)
    ]
    kind, _, roles = generator.choice(frames)
    role = generator.choice(kind[2])
    filler = "".join(generator.choices("bdgkz", k=9))  # a text has one parse, so each question needs its own
    asked = analyse(["who", filler[:3], filler[3:6], filler[6:]], [None] * 4, [(kind, 1, {role: 0})])
    return analyse(names, [None] * SIZE, frames), asked, roles[role]


@cache
def make_task(ask):
    generator, parses, items = random.Random(ask.__name__), {}, []
    for _ in range(QUESTIONS):
        names = generator.sample(NAMES, SIZE)
        *analyses, answer = ask(generator, names)
        story, question = (" ".join(word.text for word in each.words) for each in analyses)
        parses |= dict(zip([story, question], analyses, strict=True))
        items.append(Item(story, Question(question), answers=(names[answer],), answer_start=4 * answer))
    return parses, items


@pytest.mark.parametrize(
    ("ask", "control", "low", "high"),
    [
        (ask_the_tree, "null", 0.95, 1),
        (ask_the_tree, "shuffled trees", 0, 0.35),
        (ask_the_frames, "null", 0.95, 1),
        (ask_the_frames, "shuffled frames", 0, 0.35),
    ],
)
def test_a_branch_solves_a_task_that_needs_it(ask, control, low, high, tiny_t5, tmp_path, monkeypatch):
    """Chance is one in five for the tree, and one in six for the frames."""
    parses, items = make_task(ask)
    monkeypatch.setattr(annotations.Annotator, "annotate", lambda _, texts: [parses[text] for text in texts])
    settings = ["model.width=32", "made_questions=false", "dev_share=0", "training.learning_rate=5e-3"]
    recipe = load_recipe(
        "base", [f"model.encoder.name={tiny_t5}", f"control={control}", "training.epochs=6", *settings]
    )
    held_out = ReaderRun(recipe, [Corpus(OWN_QUESTIONS, items)], Accelerator(), Progress(tmp_path)).hold_out(0)
    assert len(held_out) == QUESTIONS // 5
    assert low <= sum(each.mark.is_exact for each in held_out) / len(held_out) <= high
