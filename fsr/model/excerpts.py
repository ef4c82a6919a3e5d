"""Shorten each option's window to the sentences that match it best, which makes fine-tuning affordable on a CPU."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import torch

from fsr.model.packing import PerOptionPacker
from fsr.nn.pieces import QUESTION, STORY, Window

COVERED_WEIGHT = 0.3  # of a piece that an already chosen sentence holds, against one that none does


class ExcerptPacker(PerOptionPacker):
    """The per-option layout, with at most `story_pieces` of the story in each window, in the story's order."""

    def __init__(self, *arguments: Any, story_pieces: int, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.story_pieces = story_pieces
        self._stops = {ids[-1] for ids in self.tokenizer.spell(["a.", "a!", "a?"])}

    def pack(self, *arguments: Any, **settings: Any) -> list[Window]:
        return [self._shorten(window) for window in super().pack(*arguments, **settings)]

    def _shorten(self, window: Window) -> Window:
        is_story = window.parts == STORY
        story, asked = window.ids[is_story].tolist(), set(window.ids[window.parts >= QUESTION].tolist())
        if len(story) <= self.story_pieces:
            return window
        ends = sorted({0, len(story), *(place for place, id_ in enumerate(story, start=1) if id_ in self._stops)})
        sentences = [range(start, end)[: self.story_pieces] for start, end in pairwise(ends)]
        shared = [asked.intersection(story[each.start : each.stop]) - self._stops for each in sentences]
        chosen = choose_sentences(shared, list(map(len, sentences)), self.story_pieces)
        is_kept = ~is_story
        is_kept[is_story.nonzero()[[place for index in chosen for place in sentences[index]], 0]] = True
        kept = {name: values[is_kept] for name, values in vars(window).items()}
        return Window(**kept | {"positions": torch.arange(int(is_kept.sum()))})


def choose_sentences(shared: Sequence[set[int]], lengths: Sequence[int], room: int) -> list[int]:
    """While any fits, take the sentence whose `shared` pieces weigh most. A tie goes to the nearest to the first."""
    counts = Counter(id_ for own in shared for id_ in own)
    rarity = {id_: math.log(1 + 1 / count) for id_, count in counts.items()}
    weights = dict(rarity)
    chosen: list[int] = []

    def merit(index: int) -> tuple[float, int]:
        return math.fsum(map(weights.__getitem__, shared[index])), -abs(index - chosen[0]) if chosen else 0

    while fitting := [index for index, length in enumerate(lengths) if length <= room and index not in chosen]:
        chosen.append(best := max(fitting, key=merit))
        room -= lengths[best]
        weights |= {id_: COVERED_WEIGHT * rarity[id_] for id_ in shared[best]}
    return chosen
