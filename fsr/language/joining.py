"""The analyses of a story's parts, as one analysis of the story."""

from collections.abc import Iterable
from dataclasses import replace

from fsr.types import Analysis, Frame, Role, Span, Word


def join_analyses(parts: Iterable[tuple[int, Analysis]]) -> Analysis:
    """Each part comes with the offset at which its text stands."""
    words: list[Word] = []
    sentences: list[Span] = []
    frames: list[Frame] = []
    for offset, part in parts:
        first = len(words)
        words += [
            Word(
                word.text,
                word.start + offset,
                word.end + offset,
                word.lemma,
                word.part_of_speech,
                None if word.head is None else word.head + first,
                word.relation,
                tuple(ancestor + first for ancestor in word.ancestors),
            )
            for word in part.words
        ]
        sentences += [Span(sentence.start + offset, sentence.end + offset) for sentence in part.sentences]
        for frame in part.frames:
            roles = tuple(Role(role.name, role.start + offset, role.end + offset) for role in frame.roles)
            target = tuple(Span(word.start + offset, word.end + offset) for word in frame.target)
            frames.append(replace(frame, start=target[0].start, end=target[-1].end, roles=roles, target=target))
    return Analysis(tuple(words), tuple(sentences), tuple(frames))
