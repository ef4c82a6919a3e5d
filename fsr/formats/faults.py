"""Errors that name the file they are about."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fsr.errors import FSRError, InputError, first_line


@contextmanager
def naming_faults(path: Path) -> Iterator[None]:
    """The libraries that open documents raise errors of every type on a damaged one."""
    try:
        yield
    except FSRError as error:
        raise error if str(path) in str(error) else type(error)(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or first_line(error)}.") from error
    except Exception as error:
        cause = f"it is damaged, locked with a password, or not really a {path.suffix} file"
        raise InputError(f"Cannot read {path}: {cause} ({first_line(error)}).") from error
