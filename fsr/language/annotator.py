"""From text to words, trees and frames."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path

import torch

from fsr.language.frame_parser.checkpoint import find_parser, load_parser
from fsr.language.frame_parser.inputs import MAX_WORDS
from fsr.language.frame_parser.parser import FrameParser
from fsr.language.frame_parser.targets import Target
from fsr.language.joining import join_analyses
from fsr.language.sentences import find_sentence_starts
from fsr.language.syntax import parse_syntax
from fsr.nn.devices import choose_precision, default_device
from fsr.nn.loading import collector_paused
from fsr.types import Analysis, Frame, Span, Word

CHUNK_CHARACTERS = 6_000


class Annotator:
    def __init__(self, device: torch.device | None = None, precision: str | None = None) -> None:
        """The frame parser runs in int8 where a reader would, and otherwise in float32."""
        device = device or default_device()
        self.frame_parser = _shared_parser(find_parser(), device, choose_precision(device, precision) == "int8")

    def annotate(self, texts: Sequence[str]) -> list[Analysis]:
        parses = list(parse_syntax(texts))
        frames = self.find_frames(parses)
        return [Analysis(words, sentences, own) for (words, sentences), own in zip(parses, frames, strict=True)]

    def annotate_in_chunks(self, text: str, pause: Callable[[], None] = lambda: None) -> Analysis:
        """Annotate a text of any length, about a thousand words at a time, and call `pause` after each such chunk."""
        starts = [min(own) for _, own in groupby(find_sentence_starts(text), key=lambda at: at // CHUNK_CHARACTERS)]
        parts = []
        for start, end in pairwise([0, *starts[1:], len(text)]):
            parts.append((start, self.annotate([text[start:end]])[0]))
            pause()
        return join_analyses(parts)

    def find_frames(self, parses: Sequence[tuple[Sequence[Word], Sequence[Span]]]) -> list[tuple[Frame, ...]]:
        """The frames of each text, from its words and sentences."""
        stretches = [(owner, stretch) for owner, parse in enumerate(parses) for stretch in _stretches(*parse)]
        frames: list[list[Frame]] = [[] for _ in parses]
        for (owner, words), targets in zip(stretches, self.frame_parser.parse([w for _, w in stretches]), strict=True):
            for target in targets:
                frames[owner].append(_as_frame(target, words))
        return list(map(tuple, frames))


def _as_frame(target: Target, words: Sequence[Word]) -> Frame:
    unit, own = target.unit, tuple(Span(words[index].start, words[index].end) for index in target.words)
    assert unit is not None
    return Frame(
        unit.frame, own[0].start, own[-1].end, unit.name, unit.inferred, target.roles, target.alternatives, target=own
    )


@cache
@collector_paused()
def _shared_parser(folder: Path, device: torch.device, in_int8: bool) -> FrameParser:
    network = load_parser(folder).to(device)
    if in_int8:
        network.quantise()
    return FrameParser(network)


def _stretches(words: Sequence[Word], sentences: Sequence[Span]) -> Iterator[list[Word]]:
    """Each sentence, or the parts of a very long one, with heads that index that stretch."""
    starts = {sentence.start for sentence in sentences}
    first = 0
    for end in range(1, len(words) + 1):
        if end == len(words) or words[end].start in starts or end - first == MAX_WORDS:
            own = words[first:end]
            heads = [each.head - first if each.head is not None and first <= each.head < end else None for each in own]
            yield [
                Word(word.text, word.start, word.end, word.lemma, word.part_of_speech, head, word.relation, ())
                for word, head in zip(own, heads, strict=True)
            ]
            first = end
