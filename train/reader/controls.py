"""Shuffled trees and frames, which keep a network's size and destroy what its annotations say."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from fsr.types import Analysis, Frame, Role, Span, Word
from train.recipe import Control


def shuffle_trees(analyses: Sequence[Analysis], generator: random.Random) -> list[Analysis]:
    """Each sentence keeps its tree's shape and labels, with its words dealt to the nodes at random."""
    shuffled = []
    for analysis in analyses:
        roots = [(word.ancestors or (index,))[-1] for index, word in enumerate(analysis.words)]
        moved_to: list[int] = []
        for _, sentence in groupby(range(len(roots)), key=roots.__getitem__):
            places = list(sentence)
            moved_to += generator.sample(places, len(places))
        words = list(analysis.words)
        for node, place in zip(analysis.words, moved_to, strict=True):
            ancestors = tuple(moved_to[ancestor] for ancestor in node.ancestors)
            own = words[place]
            words[place] = replace(
                node,
                text=own.text,
                start=own.start,
                end=own.end,
                lemma=own.lemma,
                head=next(iter(ancestors), None),
                ancestors=ancestors,
            )
        shuffled.append(replace(analysis, words=tuple(words)))
    return shuffled


def shuffle_frames(analyses: Sequence[Analysis], generator: random.Random) -> list[Analysis]:
    """Frames are dealt among the story, question and options, and each target and role moves to a random place."""
    frames = [frame for analysis in analyses for frame in analysis.frames]
    dealt = iter(generator.sample(frames, len(frames)))
    return [
        replace(analysis, frames=tuple(_scatter(next(dealt), analysis.words, generator) for _ in analysis.frames))
        for analysis in analyses
    ]


def shuffle_both(analyses: Sequence[Analysis], generator: random.Random) -> list[Analysis]:
    return shuffle_frames(shuffle_trees(analyses, generator), generator)


def _scatter(frame: Frame, words: Sequence[Word], generator: random.Random) -> Frame:
    """A role keeps about its length."""

    def place(characters: int) -> tuple[int, int]:
        first = last = generator.randrange(len(words))
        while last + 1 < len(words) and words[last + 1].end - words[first].start <= characters:
            last += 1
        return words[first].start, words[last].end

    target = Span(*place(0))
    roles = tuple(Role(role.name, *place(role.end - role.start)) for role in frame.roles)
    return replace(frame, start=target.start, end=target.end, target=(target,), roles=roles)


CONTROLS: dict[Control, Callable[[Sequence[Analysis], random.Random], list[Analysis]]] = {
    "shuffled trees": shuffle_trees,
    "shuffled frames": shuffle_frames,
    "shuffled trees and frames": shuffle_both,
}
