"""Answer questions about a story, and show why. Importing this package downloads and loads nothing."""

from typing import TYPE_CHECKING

from fsr.errors import CheckpointError, DownloadError, FSRError, InputError, LimitError
from fsr.types import Analysis, Question, Result

if TYPE_CHECKING:
    from fsr.reader import Reader

__all__ = [
    "Analysis",
    "CheckpointError",
    "DownloadError",
    "FSRError",
    "InputError",
    "LimitError",
    "Question",
    "Reader",
    "Result",
]


def __getattr__(name: str) -> object:
    if name == "Reader":  # imports torch, which takes seconds
        from fsr.reader import Reader

        return Reader
    raise AttributeError(f"module 'fsr' has no attribute {name!r}")
