"""FrameNet's relations from the frames of a question and its options to those of the story."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from fsr.language.lexicon import MAX_HOPS, Lexicon
from fsr.types import Analysis, Evidence, Frame, FramePath, Span

PATHS_A_TARGET = 5


def find_paths(
    lexicon: Lexicon, story: Analysis, question: Analysis, options: Sequence[Analysis], evidence: Sequence[Evidence]
) -> tuple[FramePath, ...]:
    """The most telling first. A frame that the story evokes several times is met in the evidence if it can be.

    A path may end at a story target's alternative frame, since the question can be the reason to read it that way.
    """

    def evidence_score(frame: Frame) -> float:
        return sum(sentence.score for sentence in evidence if sentence.start <= frame.start < sentence.end)

    ranked = sorted(story.frames, key=evidence_score, reverse=True)
    readings = [(frame.name, frame) for frame in ranked] + [(name, f) for f in ranked for name in f.alternatives]
    in_story = dict(reversed(readings))  # the first of each name
    paths = []
    for option, analysis in [(None, question), *enumerate(options)]:
        for source in analysis.frames:
            routes = _routes(lexicon, source.name)
            for name in sorted(routes.keys() & in_story, key=lambda name: (-routes[name][0], name))[:PATHS_A_TARGET]:
                score, frames = routes[name]
                paths.append(
                    FramePath(
                        option=option,
                        source=Span(source.start, source.end),
                        story=Span(in_story[name].start, in_story[name].end),
                        frames=frames,
                        relations=tuple(lexicon.links[one][other] for one, other in pairwise(frames)),
                        score=score,
                        inferred=source.inferred or in_story[name].inferred,
                    )
                )
    return tuple(sorted(paths, key=lambda path: -path.score))


@lru_cache(maxsize=256)
def _routes(lexicon: Lexicon, start: str) -> dict[str, tuple[float, tuple[str, ...]]]:
    """The best path to each frame in reach, with its score.

    A step between frames with a and b relations scores 1 / sqrt(a * b), and a path the product of its steps.
    So a hub such as Intentionally_act, which links to nearly anything, counts for little.
    """
    best: dict[str, tuple[float, tuple[str, ...]]] = {start: (1.0, (start,))}
    for _ in range(MAX_HOPS):
        for last, (score, frames) in list(best.items()):
            for following in lexicon.links[last]:
                extended = score / (len(lexicon.links[last]) * len(lexicon.links[following])) ** 0.5
                if following not in best or extended > best[following][0]:
                    best[following] = extended, (*frames, following)
    return best
