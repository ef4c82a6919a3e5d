"""A file's text, in whichever common encoding it was saved."""

from pathlib import Path

from charset_normalizer import from_bytes

from fsr.errors import InputError


def read_text(path: Path) -> str:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    return decode_text(content, str(path))


def decode_text(content: bytes, name: str) -> str:
    readings = from_bytes(content, cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"], threshold=1.0)
    decoded = min(readings, key=lambda each: each.encoding != "utf_8", default=None)  # it is never valid by chance
    if decoded is None or "\0" in str(decoded):
        raise InputError(f"{name} is not a text file. Save it as plain text in UTF-8.")
    return str(decoded)


def split_lines(text: str) -> list[str]:
    """Unlike in `str.splitlines`, only CR and LF end a line."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """The lines that hold something, with their numbers."""
    return [(number, line) for number, line in enumerate(split_lines(text), start=1) if line.strip()]
