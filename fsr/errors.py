"""The errors that users can act on. Each message is one line that names the cause."""

from collections.abc import Iterator
from contextlib import contextmanager


class FSRError(Exception):
    """Base of every error that the command line and the page show without a traceback."""


class InputError(FSRError, ValueError):
    """A story, question, file or setting that cannot be used as given."""


class LimitError(InputError):
    """Input past a stated limit."""


class CheckpointError(FSRError):
    """A checkpoint that is missing, damaged or made for another release."""


class DownloadError(FSRError):
    """Something that the first run needs could not be fetched."""


class PushError(FSRError):
    """A checkpoint could not be sent to the Hugging Face Hub."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` before the message of an `InputError`, to say which part of a batch was refused."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from error


def first_line(error: BaseException) -> str:
    """The gist of a library's error, short enough to quote in one of ours."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__)
