"""What a worksheet's writer should look at again. A flag is raised only where the model is sure of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from fsr.language.options import read_options
from fsr.language.questions import QUESTION_WORDS, is_negative
from fsr.types import Analysis, Item, Question, Result
from fsr.wording.answers import follows_up
from fsr.wording.choosing import find_moment, read_statements
from fsr.wording.references import find_references
from fsr.worksheets.marking import Mark

if TYPE_CHECKING:
    from fsr.answering.session import StorySession

UNLIKELY_KEY = 0.06  # a key that is one option is disputed under this probability
DISPUTING = 0.85  # any other key is disputed by an answer of this confidence
ALSO_RIGHT = 0.98  # the probability that each of two options must have, judged on its own
GUESSABLE = 0.8  # the key's probability when the story is withheld
NO_STORY = "..."  # what the model reads then
_ABOUT_THE_TEXT = re.compile(
    r"\b(?:story|passage|text|article|poem|author|writer|poet|speaker|narrator|title|idea|true|right|correct"
    r"|he|she|his|her|him|we|some|most)\b",
    re.IGNORECASE,
)
# Such a question's wrong options are written to be partly true.
_WEIGHS_OPTIONS = re.compile(
    r"\b(?:best|most(?:ly)?|main(?:ly)?|title|true|correct|(?:tells?|is) about)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Flag:
    kind: Literal["disputed key", "two right options", "needs no story"]
    message: str


def check_question(
    item: Item, result: Result, marked: Mark | None, story: StorySession, no_story: StorySession
) -> tuple[Flag, ...]:
    """`story` is the item's own session, and `no_story` one on NO_STORY."""
    if result.status == "unsupported":
        return ()
    is_plain = _is_plain_choice(item, result)
    rivals = result.tied or (_find_rivals(item.question, result, story) if is_plain else ())
    flags = [] if item.key in rivals else list(dispute_key(item, result, marked))
    if rivals:
        listed = " and ".join(map(item.letter, rivals))
        flags.append(Flag("two right options", f"{listed} {'both' if len(rivals) == 2 else 'all'} look right."))
    if is_plain and _is_general(item, story.analyse_question(item.question)[0]):
        key = result.choices[0] if item.key is None else item.key
        if no_story.inquire(item.question, guess=True)[0].options[key].probability >= GUESSABLE:
            flags.append(Flag("needs no story", f"The model chooses {item.letter(key)} even without the story."))
    return tuple(flags)


def dispute_key(item: Item, result: Result, marked: Mark | None) -> Iterator[Flag]:
    if marked is None or marked.agrees:
        return
    if result.kind == "choice" and result.choices and item.key is not None:
        is_disputed = result.options[item.key].probability < UNLIKELY_KEY and not result.unsure
    else:
        is_disputed = result.confidence >= DISPUTING and result.status in ("answered", "not stated")
        is_disputed = is_disputed and (bool(result.choices) or not marked.f1)
    if is_disputed and result.choices:
        chosen = ", ".join(map(item.letter, result.choices))
        yield Flag("disputed key", f"The key is {item.key_text}, but the model chooses {chosen}.")
    elif is_disputed:
        found = "finds no answer in the story" if result.answer is None else "finds a different answer"
        yield Flag("disputed key", f"The model {found}. Check the key.")


def _is_general(item: Item, question: Analysis) -> bool:
    """Whether it could be asked with no story: a whole question in the present, with nobody and nothing from one.

    The options alone often give away other questions, which is no fault that their writer would accept.
    """
    text, words = item.question.text, question.words
    subjects = {place for place, word in enumerate(words) if word.relation in ("nsubj", "nsubjpass")}
    is_particular = any(
        (word.part_of_speech == "PROPN" and item.story.count(word.text) > 1)
        or (word.head in subjects and word.lemma == "the")
        or word.text.lower() in ("did", "was", "were", "had")
        for word in words
    )
    is_asked = text.rstrip().endswith("?") and any(word.lemma in QUESTION_WORDS for word in words)
    return is_asked and not (is_particular or _ABOUT_THE_TEXT.search(text) or find_references(text))


def _is_plain_choice(item: Item, result: Result) -> bool:
    """Whether each of its options, and there are over two, is an answer by itself to the question by itself."""
    question = item.question
    if result.kind != "choice" or not result.choices or len(question.options) < 3:
        return False
    options = read_options(question.options)
    names_others = None in options.meanings or any(options.is_joined) or read_statements(question)
    return not (names_others or follows_up(question.text) or any(map(find_references, question.options)))


def _find_rivals(question: Question, result: Result, story: StorySession) -> tuple[int, ...]:
    """The two likeliest options, if each is right when it is judged on its own."""
    text = question.text
    if is_negative(text) or find_moment(text) or _WEIGHS_OPTIONS.search(text):  # wrong options are true there too
        return ()
    likeliest = sorted(sorted(range(len(result.options)), key=lambda place: -result.options[place].probability)[:2])
    return tuple(likeliest) if min(story.judge(question, likeliest)) >= ALSO_RIGHT else ()
