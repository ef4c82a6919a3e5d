"""Shuffled trees and shuffled frames, which show how much each branch reaches the answer."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from fsr.types import Analysis
from train.recipe import Control


def shuffle_trees(analyses: Sequence[Analysis], generator: random.Random) -> list[Analysis]:
    """Each sentence keeps its tree's shape, with its words dealt to the nodes at random."""
    shuffled = []
    for analysis in analyses:
        roots = [(word.ancestors or (index,))[-1] for index, word in enumerate(analysis.words)]
        moved_to: list[int] = []
        for _, sentence in groupby(range(len(roots)), key=roots.__getitem__):
            places = list(sentence)
            moved_to += generator.sample(places, len(places))
        words = list(analysis.words)
        for word, place in zip(analysis.words, moved_to, strict=True):
            ancestors = tuple(moved_to[ancestor] for ancestor in word.ancestors)
            words[place] = replace(analysis.words[place], head=next(iter(ancestors), None), ancestors=ancestors)
        shuffled.append(replace(analysis, words=tuple(words)))
    return shuffled


def shuffle_frames(analyses: Sequence[Analysis], generator: random.Random) -> list[Analysis]:
    """The frames of the story, question and options, dealt to their targets at random."""
    frames = [frame for analysis in analyses for frame in analysis.frames]
    dealt = iter(generator.sample(frames, len(frames)))
    return [
        replace(
            analysis,
            frames=tuple(
                replace(frame, name=other.name, lexical_unit=other.lexical_unit)
                for frame, other in zip(analysis.frames, dealt, strict=False)
            ),
        )
        for analysis in analyses
    ]


CONTROLS: dict[Control, Callable[[Sequence[Analysis], random.Random], list[Analysis]]] = {
    "shuffled trees": shuffle_trees,
    "shuffled frames": shuffle_frames,
}
