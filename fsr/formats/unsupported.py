"""Matching exercises are read, and named as unsupported rather than answered wrongly."""

import re

from fsr.wording.choosing import COMMAND

MATCHING = "Matching exercises are not supported."
_MATCHING = re.compile(
    rf"{COMMAND}(?:matching\W{{0,3}}(?:$|questions)|match (?:the|each|these|up|column)\b"
    r"|draw (?:a )?lines? (?:to|from)\b)",
    re.IGNORECASE,
)


def asks_to_match(text: str) -> bool:
    return _MATCHING.search(text) is not None
