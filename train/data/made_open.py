"""Rule-made unanswerable questions, which rules derive from answerable ones."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from fsr.language.answer_match import answer_words
from fsr.types import Analysis, Item, Question, Word
from train.data.annotations import AnnotationCache

# How many of each kind there are, for each open question.
SHARES = {"swapped word": 0.14, "opposite": 0.06, "other passage": 0.12}
_PAIRS = """first last, most least, before after, largest smallest, large small, highest lowest, high low, more less,
best worst, good bad, begin end, began ended, start stop, started stopped, win lose, won lost, increase decrease,
north south, east west, old young, oldest youngest, new old, early late, buy sell, accept refuse, love hate, like
dislike, happy sad, major minor, always never, with without, open close, give take, find lose, born buried"""
OPPOSITES = {one: other for pair in map(str.split, _PAIRS.split(",")) for one, other in (pair, pair[::-1])}


def make_unanswerable(items: Sequence[Item], analyses: AnnotationCache, generator: random.Random) -> list[Item]:
    passages = defaultdict(set)
    for item in items:
        passages[item.source].add(item.story)
    answerable = [item for item in items if item.answers]
    made: dict[str, list[Item]] = defaultdict(list)
    for item in generator.sample(answerable, len(answerable)):
        story, question = analyses[item.story], analyses[item.question.text]
        others = sorted(passages[item.source] - {item.story})
        kind = min(SHARES, key=lambda kind: len(made[kind]) / SHARES[kind] + 10 * generator.random())
        if kind == "other passage":
            changed = _in_other_passage(item, others, generator)
        else:
            swaps = _opposites(question) if kind == "opposite" else _swaps(item, question, story, generator)
            changed = _with_swap(item, *generator.choice(swaps)) if swaps else None
        if changed is not None:
            made[kind].append(replace(changed, id=None, answers=(), answer_start=None, kind=kind))
    return [item for kind, share in SHARES.items() for item in made[kind][: round(share * len(items))]]


def _with_swap(item: Item, word: Word, other: str) -> Item:
    text = item.question.text
    return replace(item, question=Question(text[: word.start] + other + text[word.end :]))


def _swaps(item: Item, question: Analysis, story: Analysis, generator: random.Random) -> list[tuple[Word, str]]:
    """A name, number or subject of the question, and one from the story that stands nowhere near the answer."""
    assert item.answers
    place = item.story.lower().find(item.answers[0].lower()) if item.answer_start is None else item.answer_start
    if place < 0:
        return []
    near = f"{item.story[max(0, place - 150) : place + 150]} {item.question.text}".lower()
    swaps = []
    for index, word in enumerate(question.words):
        is_alone = word.relation != "compound" and question.words[index - 1].relation != "compound"
        is_telling = word.part_of_speech in ("PROPN", "NUM") or (word.part_of_speech, word.relation) == (
            "NOUN",
            "nsubj",
        )
        if is_alone and is_telling and word.text.lower() in item.story.lower():
            others = [each.text for each in story.words if each.part_of_speech == word.part_of_speech]
            if re.fullmatch(r"[0-9]+", word.text):
                others = [str(int(word.text) + generator.randint(2, 9))]
            if others := [text for text in others if text.lower() not in near]:
                swaps.append((word, generator.choice(others)))
    return swaps


def _opposites(question: Analysis) -> list[tuple[Word, str]]:
    if any(word.relation == "neg" for word in question.words):
        return []
    antonyms = [(word, OPPOSITES[word.text]) for word in question.words if word.text in OPPOSITES]
    has_auxiliary = any(word.relation in ("aux", "auxpass") for word in question.words)
    roots = [word for word in question.words if word.head is None and word.part_of_speech == "VERB"]
    can_negate = has_auxiliary and question.words[0].lemma in ("what", "which", "when", "where")
    return antonyms or [(word, f"not {word.text}") for word in roots if can_negate]


def _in_other_passage(item: Item, others: Sequence[str], generator: random.Random) -> Item | None:
    assert item.answers
    answer = " ".join(answer_words(item.answers[0]))
    lacking = [story for story in others if answer not in " ".join(answer_words(story))]
    return replace(item, story=generator.choice(lacking)) if lacking else None
