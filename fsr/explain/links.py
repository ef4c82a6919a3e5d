"""Link the question's predicate to the one in the evidence whose role holds the support.

A wrong link misleads more than a missing one, so each must pass two tests: the predicates match, and the role fits.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from fsr.explain.routes import find_routes
from fsr.explain.support import CONTENT
from fsr.language.frame_match import find_asked_roles
from fsr.language.lexicon import Lexicon
from fsr.language.tree import find_head, find_subtree, trace_path, words_in
from fsr.types import Analysis, Frame, FramePath, Result, Role, Span, Word

_PREDICATES = {"VERB": 1.0, "ADJ": 0.8, "NOUN": 0.6}  # a factor on the score, by part of speech
_EMPTY_VERBS = frozenset(["be", "do", "happen"])
_LIGHT_VERBS = frozenset(["have", "make", "get"])  # in an option, their object has the meaning
_LOOSE_RELATIONS = frozenset(["conj", "dep", "parataxis"])  # they fill no role
MAX_STEPS = 3  # in the tree, from the support up to a verb whose role the parser missed
SAME_FRAME = 0.8  # the score of two words of one frame, against 1 for two uses of one word
WEAKEST_ROUTE = 0.02  # between two frames, by `find_routes`
FROM_OPTION = 0.4  # a factor on the score: a link from the question says more
UNASKED_ROLE = 0.8  # a factor on the score, where the role is not known to be the one that the question word fills


@dataclass(frozen=True)
class _Source:
    """A word of the question or the chosen option. The parser may have found no frame for it."""

    option: int | None
    analysis: Analysis
    index: int
    frame: Frame | None

    @property
    def word(self) -> Word:
        return self.analysis.words[self.index]

    @property
    def asked_roles(self) -> set[str]:
        return find_asked_roles(self.analysis, self.frame) if self.frame and self.option is None else set()


def find_links(
    lexicon: Lexicon, story: Analysis, question: Analysis, option: Analysis | None, result: Result
) -> tuple[FramePath, ...]:
    """The best link for each span of the result's support, if it has any. `option` is the chosen one."""
    sources = [*_find_sources(question, None), *(_find_sources(option, result.choice) if option else ())]
    evidence = [index for each in result.evidence for index in words_in(story, Span(each.start, each.end))]
    evoked = {frame.start: frame for frame in story.frames}
    asked = {word.lemma for word in question.words}
    links = []
    for span in result.support:
        inside = words_in(story, span)
        news = [index for index in inside if story.words[index].lemma not in asked and _is_content(story.words[index])]
        found = [
            _link(lexicon, story, source, frame, news or inside)
            for source in sources
            for index in evidence
            if (frame := _complete(lexicon, story, source, index, evoked.get(story.words[index].start), news or inside))
        ]
        links += sorted(filter(None, found), key=lambda link: -link.score)[:1]
    return tuple(sorted({(link.story, link.role): link for link in links}.values(), key=lambda link: -link.score))


def _find_sources(analysis: Analysis, option: int | None) -> Iterator[_Source]:
    frames = {frame.start: frame for frame in analysis.frames}
    for index, word in enumerate(analysis.words):
        if _is_predicate(word) and (
            option is None or (word.part_of_speech == "VERB" and word.lemma not in _LIGHT_VERBS)
        ):
            yield _Source(option, analysis, index, frames.get(word.start))


def _complete(
    lexicon: Lexicon, story: Analysis, source: _Source, predicate: int, frame: Frame | None, support: Sequence[int]
) -> Frame | None:
    """A story word's frame. Where it is the question's own verb, and the support hangs from it in the tree, a frame
    or asked role that the parser missed is taken from the question.
    """
    word, head = story.words[predicate], find_head(story, support)
    lineage = [head, *story.words[head].ancestors[:MAX_STEPS]]
    if not (
        source.frame and word.lemma == source.word.lemma and word.part_of_speech == "VERB" and predicate in lineage[1:]
    ):
        return frame
    target = Span(word.start, word.end)
    known = frame or replace(source.frame, start=word.start, end=word.end, target=(target,), roles=(), inferred=True)
    child = lineage[lineage.index(predicate) - 1]
    filler, free = find_subtree(story, child), source.asked_roles - {role.name for role in known.roles}
    names = [name for name in lexicon.roles[known.name] if name in free]
    is_taken = any(role.start < filler.end and filler.start < role.end for role in known.roles)
    if not names or is_taken or story.words[child].relation in _LOOSE_RELATIONS:
        return frame
    roles = sorted([*known.roles, Role(names[0], filler.start, filler.end)], key=lambda role: role.start)
    return replace(known, roles=tuple(roles))


def _link(lexicon: Lexicon, story: Analysis, source: _Source, frame: Frame, support: Sequence[int]) -> FramePath | None:
    """`support` holds the words of the answer that the question lacks."""
    predicate = words_in(story, frame.target[0])[0]
    word, target = story.words[predicate], {index for span in frame.target for index in words_in(story, span)}
    if not _is_predicate(word) or (source.option is None and target & set(support)):
        return None
    roles = [
        role
        for role in frame.roles
        if not role.start <= frame.start < role.end
        and (source.option is None or lexicon.is_core(frame.name, role.name))
    ]
    role = _find_holder(story, roles, source, [index for index in support if index not in target])
    if role is None or _contradicts(story, role, source):
        return None
    is_asked = role.name in source.asked_roles
    tree_path = trace_path(story, find_head(story, words_in(story, role)), predicate)
    score, route = _match(lexicon, source, frame, word)
    if not score or (word.lemma != source.word.lemma and not is_asked and not _is_object(source, story, tree_path)):
        return None
    return FramePath(
        option=source.option,
        source=Span(source.word.start, source.frame.end if source.frame else source.word.end),
        story=Span(frame.start, frame.end),
        frames=route,
        relations=tuple(lexicon.links[one][other] for one, other in pairwise(route)),
        score=score
        * _PREDICATES[word.part_of_speech]
        * (1 if is_asked else UNASKED_ROLE)
        * (1 if source.option is None else FROM_OPTION),
        inferred=frame.inferred or bool(source.frame and source.frame.inferred),
        role=role.name,
        roles=frame.roles,
        tree_path=tuple(Span(story.words[index].start, story.words[index].end) for index in tree_path),
    )


def _match(lexicon: Lexicon, source: _Source, frame: Frame, word: Word) -> tuple[float, tuple[str, ...]]:
    """How well two predicates match, and the frames that lead from one to the other.

    A path may end at the story's alternative frame, since the question can be the reason to read it that way.
    """
    if word.lemma == source.word.lemma:
        return 1.0, (frame.name,)
    if source.frame is None or source.option is not None or "NOUN" in (word.part_of_speech, source.word.part_of_speech):
        return 0.0, ()
    routes = find_routes(lexicon, source.frame.name)
    score, route = max((routes[name] for name in (frame.name, *frame.alternatives) if name in routes), default=(0, ()))
    return (SAME_FRAME * score**0.25, route) if score >= WEAKEST_ROUTE else (0.0, ())


def _find_holder(story: Analysis, roles: Sequence[Role], source: _Source, support: Sequence[int]) -> Role | None:
    """The role with most of the support's words, or else the asked one, if it is a pronoun soon after them."""
    if not support:
        return None
    held = {role: len(set(support) & set(words_in(story, role))) for role in roles}
    best = max(roles, key=lambda role: (held[role], role.start), default=None)
    if best and held[best] and (source.option is not None or 2 * held[best] >= len(support)):
        return best
    end = story.words[support[-1]].end
    for role in roles:
        tags = {story.words[index].part_of_speech for index in words_in(story, role)}
        is_near = end <= role.start and sum(end <= each.start <= role.start for each in story.sentences) <= 1
        if role.name in source.asked_roles and is_near and "PRON" in tags and not tags & {"NOUN", "PROPN", "VERB"}:
            return role
    return None


def _contradicts(story: Analysis, role: Role, source: _Source) -> bool:
    """Whether the question's verb has other words in that role, so that the answer cannot be what fills it."""
    if source.frame is None or source.word.part_of_speech != "VERB" or role.name in source.asked_roles:
        return False
    given = [index for own in source.frame.roles if own.name == role.name for index in words_in(source.analysis, own)]
    lemmas = {word.lemma for index in given if _is_content(word := source.analysis.words[index])}
    return bool(lemmas) and lemmas.isdisjoint(story.words[index].lemma for index in words_in(story, role))


def _is_object(source: _Source, story: Analysis, tree_path: Sequence[int]) -> bool:
    """Whether the question asks for its verb's object, and the role is the object of the story's verb."""
    if source.frame is None or len(tree_path) != 2 or story.words[tree_path[0]].relation != "dobj":
        return False
    asked = [role for role in source.frame.roles if role.name in source.asked_roles]
    words = [source.analysis.words[index] for role in asked for index in words_in(source.analysis, role)]
    return any((word.relation, word.head) == ("dobj", source.index) for word in words)


def _is_predicate(word: Word) -> bool:
    is_modifier = word.relation in ("amod", "compound")
    return word.part_of_speech in _PREDICATES and not is_modifier and word.lemma not in _EMPTY_VERBS


def _is_content(word: Word) -> bool:
    return word.part_of_speech in CONTENT
