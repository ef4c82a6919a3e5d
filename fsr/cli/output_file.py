"""The file of `fsr answer --out`. Only a whole result goes there; an unfinished one is kept beside it."""

import os
import signal
import stat
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from types import FrameType
from typing import Any

from fsr.errors import InputError
from fsr.paths import write_atomically
from fsr.worksheets.answer_sheet import AnsweredItem
from fsr.worksheets.exports import EXPORTS

# A run that is killed outright loses at most this much work, or more where saving would take over its share of time.
SAVE_SECONDS, SAVING_SHARE = 5.0, 0.02
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def check_output(path: Path, inputs: Sequence[Path], endings: Collection[str] = tuple(EXPORTS)) -> None:
    """Refuse, before any work is done, a path that the answers could not or must not be written to."""
    if path.suffix.lower() not in endings:
        raise InputError(f"--out writes {', '.join(endings)}, not {path.name}.")
    try:
        with suppress(FileNotFoundError):
            is_file = stat.S_ISREG(path.stat().st_mode)  # `is_file()` would hide faults such as too long a name
            if any(given.exists() and path.samefile(given) for given in inputs):
                raise InputError(f"--out would overwrite the input file {path}.")
            if not (is_file and os.access(path, os.W_OK)):
                raise InputError(f"Cannot write {path}: it is read-only, or not a file.")
        for folder in (path.parent, Path(os.path.realpath(path)).parent):  # they differ for a link
            tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


@contextmanager
def saving_answers(path: Path | None, total: int) -> Iterator[Callable[[AnsweredItem], None]]:
    """Give a function that takes each answer. However the block ends, the answers so far are saved.

    All `total` of them go to `path`. Fewer go to a new file beside it, whose name is printed.
    """
    if path is None:
        yield lambda answered: None
        return
    output = _OutputFile(path, total)
    with _handling_stop_signals(_exit):
        try:
            yield output.add
        finally:
            with _handling_stop_signals(signal.SIG_IGN):
                output.finish()


class _OutputFile:
    def __init__(self, path: Path, total: int) -> None:
        self._path, self._total = path, total
        self._answers: list[AnsweredItem] = []
        self._partial: Path | None = None
        self._save_at = time.monotonic() + SAVE_SECONDS

    def add(self, answered: AnsweredItem) -> None:
        self._answers.append(answered)
        if (started := time.monotonic()) >= self._save_at:
            with suppress(OSError):  # `finish` tries again, and reports it
                self._write(self._partial_path())
            self._save_at = started + max(SAVE_SECONDS, (time.monotonic() - started) / SAVING_SHARE)

    def finish(self) -> None:
        if not self._answers:
            return
        is_whole = len(self._answers) == self._total
        counted = f"{len(self._answers):,} of {self._total:,} answers"
        try:
            self._write(self._path if is_whole else self._partial_path())
        except OSError as error:
            raise InputError(f"Cannot write {self._path}: {error.strerror}. {self._rescue(counted)}") from error
        if not is_whole:
            with suppress(OSError):  # the terminal may be gone
                print(
                    f"Stopped early. {counted} are in {self._partial}; {self._path} was not written.", file=sys.stderr
                )
        elif self._partial:
            self._partial.unlink(missing_ok=True)

    def _partial_path(self) -> Path:
        """`NAME.partial.csv`, or the first of `NAME.partial-2.csv` and so on that no earlier run has left."""
        if self._partial is None:
            marks = (f"partial-{number}" if number > 1 else "partial" for number in count(1))
            paths = (self._path.with_stem(f"{self._path.stem}.{mark}") for mark in marks)
            self._partial = next(path for path in paths if not os.path.lexists(path))
        return self._partial

    def _rescue(self, counted: str) -> str:
        """Save to the system's temporary folder, and say where the answers are."""
        try:
            self._write(rescued := Path(tempfile.mkdtemp(prefix="fsr-")) / self._path.name)
        except OSError:
            return f"Earlier answers are in {self._partial}." if self._partial and self._partial.exists() else ""
        return f"{counted} are in {rescued}."

    def _write(self, path: Path) -> None:
        content = EXPORTS[self._path.suffix.lower()](self._answers).encode(errors="replace")
        mode = self._path.stat().st_mode if self._path.exists() else None
        write_atomically(Path(os.path.realpath(path)), content, mode=mode)


@contextmanager
def _handling_stop_signals(handler: Any) -> Iterator[None]:
    """Handle Ctrl-C, `kill` and a closed terminal within the block. One that is ignored, as under nohup, stays so."""
    heeded = [number for number in _STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, handler) for number in heeded}
    try:
        yield
    finally:
        for number, restored in earlier.items():
            signal.signal(number, restored)


def _exit(number: int, frame: FrameType | None) -> None:
    sys.exit(128 + number)
