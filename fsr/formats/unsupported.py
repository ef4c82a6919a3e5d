"""Kinds of question that are read, and named as unsupported rather than answered wrongly."""

import re

SEVERAL_ANSWERS = "Questions with several right answers are not supported."
MATCHING = "Matching exercises are not supported."
ORDERING = "Ordering exercises are not supported."

# Each is a command, so it opens a sentence: "Why did Mia pick two apples?" is none of them.
_OPENS = r"(?:^|(?<=[.?!:] )|(?<=\())(?:please )?"
_EVENTS = r"(?:following )?(?:events|sentences|steps|statements|pictures|words|paragraphs)"
_WORDING = {
    MATCHING: (
        rf"{_OPENS}(?:matching\W{{0,3}}(?:$|questions)|match (?:the|each|these|up|column)\b"
        r"|draw (?:a )?lines? (?:to|from)\b)"
    ),
    ORDERING: (
        rf"{_OPENS}(?:(?:put|place|arrange|write|list)\b[^.?]{{0,120}}\bin (?:the )?(?:\w{{1,15}} )?order\b"
        rf"|(?:number|order|sequence) (?:the|these) {_EVENTS})"
    ),
    SEVERAL_ANSWERS: (
        rf"{_OPENS}(?:tick|check|choose|select|circle|mark|pick) (?:the )?(?:two|three|[23]|all|one or more)\b"
        r"(?! of the above)|\ball that apply\b|\b(?:which|what) (?-i:TWO|THREE)\b"
        rf"|{_OPENS}which (?:two|three) (?:of the following|sentences|details|statements|quotations|phrases|lines)\b"
    ),
}
_PATTERNS = {problem: re.compile(wording, re.IGNORECASE) for problem, wording in _WORDING.items()}


def unsupported(text: str) -> str | None:
    """Why a question or instruction with this wording cannot be answered."""
    return next((problem for problem, pattern in _PATTERNS.items() if pattern.search(text)), None)
