"""Why an answer was given, as a card words it and the story marks it."""

from dataclasses import dataclass

from fsr.language.tree import find_head, words_in
from fsr.types import Analysis, FramePath, Result, Role, Span

_VERBS = ("VERB", "AUX")


@dataclass(frozen=True)
class Reason:
    """Words that state the answer, and `path`: their head word and its ancestors, up to a predicate.

    `frame` is that predicate's, and `role` names the one of its `roles` that holds the words. `link` is given only
    where the reader linked the predicate to the question; otherwise it is just the nearest one above the words.
    """

    words: Span
    path: tuple[Span, ...]
    frame: str | None = None
    target: tuple[Span, ...] = ()
    roles: tuple[Role, ...] = ()
    role: str | None = None
    link: FramePath | None = None


def find_reason(result: Result, story: Analysis) -> Reason | None:
    """`story` must cover the result's support and links. With no support there is no reason."""
    if result.frame_paths and result.support:
        return _follow_link(result.frame_paths[0], result.support, story)
    words = next((span for span in result.support if words_in(story, span)), None)
    if words is None:
        return None
    lineage = _lineage(story, words)
    verbs = (place for place, index in enumerate(lineage) if story.words[index].part_of_speech in _VERBS)
    path = _spans(story, lineage[: next(verbs, len(lineage)) + 1])
    for frame in story.frames:
        if frame.start == path[-1].start:
            role = next((role.name for role in frame.roles if role.start <= path[0].start < role.end), None)
            return Reason(words, path, frame.name, frame.target, frame.roles, role)
    return Reason(words, path)


def _follow_link(link: FramePath, support: tuple[Span, ...], story: Analysis) -> Reason:
    """The link's own path serves where the support is not in the role or below the predicate, as with a pronoun."""
    role = next(role for role in link.roles if role.name == link.role)
    words = min(support, key=lambda span: max(span.start - role.end, role.start - span.end))
    inside = Span(max(words.start, role.start), min(words.end, role.end))
    lineage = _spans(story, _lineage(story, inside)) if words_in(story, inside) else ()
    top = link.tree_path[-1]
    path = lineage[: lineage.index(top) + 1] if top in lineage[1:] else link.tree_path
    target = next((frame.target for frame in story.frames if frame.start == link.story.start), (link.story,))
    return Reason(words, path, link.frames[-1], target, link.roles, link.role, link)


def _lineage(story: Analysis, span: Span) -> list[int]:
    head = find_head(story, words_in(story, span))
    return [head, *story.words[head].ancestors]


def _spans(story: Analysis, indices: list[int]) -> tuple[Span, ...]:
    return tuple(Span(story.words[index].start, story.words[index].end) for index in indices)
