"""The best paths through FrameNet's relations from one frame to others."""

from functools import lru_cache

from fsr.language.lexicon import MAX_HOPS, Lexicon

# Sleep precedes Waking_up, both are subframes of one cycle, and "see also" marks a contrast.
_UNLIKE = ("Precedes", "Subframe", "See_also")


@lru_cache(maxsize=256)
def find_routes(lexicon: Lexicon, start: str) -> dict[str, tuple[float, tuple[str, ...]]]:
    """The best path to each frame in reach, with its score.

    A step between frames with a and b relations scores 1 / sqrt(a * b), and a path the product of its steps.
    So a hub such as Intentionally_act, which links to nearly anything, counts for little.
    """
    best: dict[str, tuple[float, tuple[str, ...]]] = {start: (1.0, (start,))}
    for _ in range(MAX_HOPS):
        for last, (score, frames) in list(best.items()):
            for following in (name for name, relation in lexicon.links[last].items() if relation not in _UNLIKE):
                extended = score / (len(lexicon.links[last]) * len(lexicon.links[following])) ** 0.5
                if following not in best or extended > best[following][0]:
                    best[following] = extended, (*frames, following)
    return best
