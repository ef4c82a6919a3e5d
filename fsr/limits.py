"""What every interface accepts, checked in one place."""

from collections.abc import Sequence

from fsr.errors import InputError, LimitError
from fsr.types import Question

MAX_STORY_CHARACTERS = 200_000
MAX_QUESTION_CHARACTERS = 1_000
MIN_OPTIONS, MAX_OPTIONS = 2, 10


def check_story(story: object) -> None:
    _check_text(story, "The story", MAX_STORY_CHARACTERS)


def check_question(question: Question) -> None:
    _check_text(question.text, "The question", MAX_QUESTION_CHARACTERS)
    options = question.options
    if isinstance(options, str) or not isinstance(options, Sequence):
        raise InputError("The options must be a list of texts.")
    if not options:
        raise InputError(f"The question has no options. Give {MIN_OPTIONS} to {MAX_OPTIONS} to choose from.")
    if len(options) < MIN_OPTIONS:
        raise InputError(f"The question has a single option. Give {MIN_OPTIONS} to {MAX_OPTIONS} to choose from.")
    if len(options) > MAX_OPTIONS:
        raise LimitError(f"The question has {len(options)} options; the limit is {MAX_OPTIONS}.")
    for number, option in enumerate(options, start=1):
        _check_text(option, f"Option {number}", MAX_QUESTION_CHARACTERS)


def _check_text(text: object, name: str, limit: int) -> None:
    if not isinstance(text, str):
        raise InputError(f"{name} must be text, not {type(text).__name__}.")
    if len(text) > limit:
        raise LimitError(f"{name} has {len(text):,} characters; the limit is {limit:,}.")
    if not any(character.isprintable() and not character.isspace() for character in text):
        raise InputError(f"{name} is empty.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"{name} holds a broken character at offset {error.start}.") from error
