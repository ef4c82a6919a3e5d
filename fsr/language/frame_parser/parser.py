"""Runs the network over sentences, and reads their targets, frames and roles from its scores."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import torch

from fsr.language.frame_parser.candidates import Candidate, CandidateFinder
from fsr.language.frame_parser.inputs import ParserBatch, collate_sentences
from fsr.language.frame_parser.network import ParserNetwork, TargetScores
from fsr.language.frame_parser.targets import Target, TargetChooser
from fsr.types import Role, Word

# Sentences are batched by length: a batch ends at this many words, or when it would be mostly padding.
BATCH_WORDS = 250
PADDING_ALLOWANCE = 100
SPANS_A_ROLE = 3


class FrameParser:
    def __init__(self, network: ParserNetwork) -> None:
        self.network = network
        self.lexicon = network.lexicon
        self.thresholds = network.config.thresholds
        self.finder = CandidateFinder(network.lexicon)

    def parse(
        self, sentences: Sequence[Sequence[Word]], given: Sequence[Sequence[Target]] | None = None
    ) -> list[list[Target]]:
        """The targets of each sentence, whose heads index that sentence. With `given`, only those are completed."""
        parsed: list[list[Target]] = [[] for _ in sentences]
        for group in _group_sentences(sentences):
            found = [self.finder.find(sentences[index]) for index in group]
            if given is None:
                candidates = [list(each.values()) for each in found]
            else:
                candidates = [
                    [each.get(target.words, Candidate(target.words)) for target in given[index]]
                    for index, each in zip(group, found, strict=True)
                ]
            if not any(candidates):
                continue
            words = [sentences[index] for index in group]
            batch = collate_sentences(words, candidates, self.network.encoder.tokenizer)
            known = None if given is None else [target for index in group for target in given[index]]
            for owner, target in self._parse_batch(batch, words, [each for row in candidates for each in row], known):
                parsed[group[owner]].append(target)
        return parsed

    @torch.inference_mode()
    def _parse_batch(
        self,
        batch: ParserBatch,
        sentences: Sequence[Sequence[Word]],
        candidates: Sequence[Candidate],
        known: Sequence[Target] | None,
    ) -> list[tuple[int, Target]]:
        owners = batch.sentence.tolist()
        batch = batch.to(self.network.frame_of_unit.device)
        scores = self.network.score_targets(batch)
        chooser = TargetChooser(scores, candidates, self.lexicon, self.thresholds)
        if known is None:
            targets = chooser.choose(owners)
        else:
            targets = {
                row: replace(each, frame=each.frame or chooser.force_frame(row)) for row, each in enumerate(known)
            }
        roles = self._choose_roles(batch, scores, targets, [sentences[owners[row]] for row in targets])
        return [
            (owners[row], replace(target, roles=own)) for (row, target), own in zip(targets.items(), roles, strict=True)
        ]

    def _choose_roles(
        self, batch: ParserBatch, scores: TargetScores, targets: dict[int, Target], sentences: Sequence[Sequence[Word]]
    ) -> list[tuple[Role, ...]]:
        """The likeliest spans first: one for a role at most, and no word in two roles of one target."""
        if not targets:
            return []
        frames = [str(target.frame) for target in targets.values()]
        indices = batch.sentence.new_tensor([list(targets), [self.lexicon.frame_index[frame] for frame in frames]])
        found = self.network.score_roles(batch, scores, indices[0], indices[1])
        spans = found.log_probabilities[:, :-1]
        best, places = spans.topk(min(SPANS_A_ROLE, spans.shape[1]))
        rows, ranks = (best.exp() >= self.thresholds.role).nonzero().T
        columns = (-best[rows, ranks], found.target[rows], found.role[rows], places[rows, ranks])
        roles: list[list[Role]] = [[] for _ in targets]
        for _, owner, role, place in sorted(zip(*(column.tolist() for column in columns), strict=True)):
            first, last = (sentences[owner][index] for index in divmod(place, batch.heads.shape[1]))
            new = Role(list(self.lexicon.roles[frames[owner]])[role], first.start, last.end)
            if all(new.name != old.name and (new.end <= old.start or old.end <= new.start) for old in roles[owner]):
                roles[owner].append(new)
        return [tuple(sorted(own, key=lambda role: role.start)) for own in roles]


def _group_sentences(sentences: Sequence[Sequence[Word]]) -> Iterator[list[int]]:
    group: list[int] = []
    words = 0
    for index in sorted(range(len(sentences)), key=lambda index: len(sentences[index])):
        length = len(sentences[index])
        if group and (words + length > BATCH_WORDS or length * len(group) - words > PADDING_ALLOWANCE):
            yield group
            group, words = [], 0
        group.append(index)
        words += length
    if group:
        yield group
