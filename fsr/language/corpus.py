"""Parse a text of any length in parts, so that its parse never has to be in memory all at once."""

from collections.abc import Iterator

from fsr.language.annotator import Annotator
from fsr.language.joining import join_analyses
from fsr.language.sentences import find_sentence_starts
from fsr.limits import MAX_STORY_CHARACTERS
from fsr.types import Analysis


def parse_in_parts(annotator: Annotator, text: str, size: int = MAX_STORY_CHARACTERS) -> Iterator[Analysis]:
    """A part is whole sentences of up to `size` characters. Offsets count in `text`, and indices in the part."""
    start = 0
    while part := text[start : start + size]:
        if start + size < len(text) and part.strip():
            part = part[: find_sentence_starts(part)[-1] or size]  # the last sentence may go on
        if part.strip():
            yield join_analyses([(start, annotator.annotate_in_chunks(part))])
        start += len(part)
