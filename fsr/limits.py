"""What every interface accepts, checked in one place."""

from collections.abc import Iterable, Sequence
from itertools import islice
from numbers import Real

from fsr.english import check_english
from fsr.errors import InputError, LimitError
from fsr.types import Item, Question

MAX_STORY_CHARACTERS = 200_000
MAX_QUESTION_CHARACTERS = 1_000
MIN_OPTIONS, MAX_OPTIONS = 2, 10
MAX_QUESTIONS_A_REQUEST, MAX_WORKSHEET_CHARACTERS = 200, 400_000
MAX_UPLOAD_ROWS = 2_000  # leaves room for titles and stories, and spares reading a huge table only to refuse it
MAX_UPLOAD_BYTES, MAX_UNPACKED_BYTES = 10 * 2**20, 50 * 2**20
MAX_WORKSHEET_LINES = 5_000  # on the page; it bounds the time that reading takes
MAX_PDF_PAGES, MAX_PDF_CHARACTERS = 500, 1_500_000


def check_story(story: object) -> None:
    _check_text(story, "The story", MAX_STORY_CHARACTERS)
    check_english(str(story), "The story")


def check_question(question: Question) -> None:
    _check_text(question.text, "The question", MAX_QUESTION_CHARACTERS)
    check_english(question.text, "The question")
    options = question.options
    if isinstance(options, str) or not isinstance(options, Sequence):
        raise InputError("The options must be a list of texts.")
    if 0 < len(options) < MIN_OPTIONS:
        raise InputError(
            f"The question has a single option. Give {MIN_OPTIONS} to {MAX_OPTIONS}, or none for an open question."
        )
    if len(options) > MAX_OPTIONS:
        raise LimitError(f"The question has {len(options)} options; the limit is {MAX_OPTIONS}.")
    for number, option in enumerate(options, start=1):
        _check_text(option, f"Option {number}", MAX_QUESTION_CHARACTERS)


def check_share(unanswerable: object) -> None:
    if unanswerable is not None and not (isinstance(unanswerable, Real) and 0 <= float(unanswerable) < 1):
        raise InputError("The share of unanswerable questions must be a number from 0 to under 1, such as 0.5.")


def check_item(item: Item) -> None:
    if item.problem:
        raise InputError(item.problem)
    check_story(item.story)
    check_question(item.question)


def check_question_count(count: int) -> None:
    if count > MAX_QUESTIONS_A_REQUEST:
        raise LimitError(
            f"There are {count:,} questions; a request's limit is {MAX_QUESTIONS_A_REQUEST}. `fsr answer` has none."
        )


def take_rows[Row](rows: Iterable[Row], limit: int | None) -> list[Row]:
    taken = list(islice(rows, limit and limit + 1))
    if limit and len(taken) > limit:
        raise LimitError(
            f"It has over {limit:,} rows; the page's limit is {MAX_QUESTIONS_A_REQUEST} questions. "
            "`fsr answer` has none."
        )
    return taken


def check_length(text: str, name: str, limit: int) -> None:
    if len(text) > limit:
        raise LimitError(f"{name} has {len(text):,} characters; the limit is {limit:,}.")


def _check_text(text: object, name: str, limit: int) -> None:
    if not isinstance(text, str):
        raise InputError(f"{name} must be text, not {type(text).__name__}.")
    check_length(text, name, limit)
    if not any(character.isprintable() and not character.isspace() for character in text):
        raise InputError(f"{name} is empty.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"{name} holds a broken character at offset {error.start}.") from error
