"""The errors that users can act on. Each message is one line that names the cause."""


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


def first_line(error: BaseException) -> str:
    """The gist of a library's error, short enough to quote in one of ours."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__)
