"""From annotated sentences to training batches, with made-up senses mixed in.

FrameNet has no examples of a listed word in an unlisted sense. So we make some: an exemplar's target is swapped
for a word of another frame. Swaps within a frame balance them, and teach the units that have no exemplar.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from fsr.language.frame_parser.candidates import Candidate, CandidateFinder
from fsr.language.frame_parser.inputs import ParserBatch, collate_sentences
from fsr.language.frame_parser.network import ParserNetwork
from fsr.nn.padding import NONE, Tensors
from fsr.types import Role, Span, Word
from train.frame_parser.corpus import Annotation, Sentence

SWAP_SHARE = 0.12  # of exemplars, for each of the two kinds of swap
_BASE_TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ"}


@dataclass(frozen=True)
class Labelled(Tensors):
    inputs: ParserBatch
    in_running_text: Tensor  # (candidates,), like the next two
    frames: Tensor  # NONE where the candidate is no target
    is_swapped: Tensor  # for a word of another frame
    role_rows: Tensor  # the candidates whose roles are annotated
    role_spans: Tensor  # (role rows, roles, 2): first and last word, or NONE


def covered_words(words: Sequence[Word], spans: Sequence[Span | Role]) -> tuple[int, ...]:
    return tuple(
        index for span in spans for index, word in enumerate(words) if word.start < span.end and word.end > span.start
    )


class ParserBatcher:
    def __init__(self, network: ParserNetwork, exemplars: Sequence[Sentence]) -> None:
        self._lexicon, self._tokenizer = network.lexicon, network.encoder.tokenizer
        self._finder = CandidateFinder(self._lexicon)
        self._role_places = {
            frame: {role: place for place, role in enumerate(roles)} for frame, roles in self._lexicon.roles.items()
        }
        forms: set[tuple[str, str, str, str]] = {
            (unit.frame, _BASE_TAGS[unit.part_of_speech], unit.lemma, unit.lemma)
            for unit in self._lexicon.units[: self._lexicon.listed_units]
            if unit.part_of_speech in _BASE_TAGS and unit.lemma.isalpha()
        }
        forms.update(form for sentence in exemplars for form in sentence.one_word_targets())
        self._substitutes: dict[tuple[str | None, str, str], list[tuple[str, str]]] = defaultdict(list)
        for frame, tag, text, lemma in sorted(forms):
            for scope in (frame, None):
                self._substitutes[scope, tag, _inflection(text, lemma)].append((text, lemma))

    def collate(self, group: Sequence[tuple[Sentence, bool]]) -> Labelled:
        """Each sentence comes with whether it is running text, where every target is annotated."""
        sentences, candidates, role_rows, role_spans = [], [], [], []
        labels: list[tuple[bool, int, bool]] = []
        for sentence, in_running_text in group:
            words = sentence.words
            gold = [(covered_words(words, annotation.target), annotation) for annotation in sentence.annotations]
            is_swapped = not in_running_text and self._swap(words, *gold[0])
            found = self._finder.find(words)
            own = [found.get(places, Candidate(places)) for places, _ in gold]
            for _, annotation in gold:
                if annotation.has_roles:
                    role_rows.append(len(labels))
                    role_spans.append(self._role_spans(words, annotation))
                labels.append((in_running_text, self._lexicon.frame_index[annotation.frame], is_swapped))
                is_swapped = False
            if in_running_text:
                others = [each for each in found.values() if each.listed and each not in own]
                own += others
                labels += [(True, NONE, False)] * len(others)
            sentences.append(words)
            candidates.append(own)
        running, frames, swapped = torch.tensor(labels).T
        spans = torch.full((len(role_rows), max(map(len, self._role_places.values())), 2), NONE)
        for row, by_role in enumerate(role_spans):
            spans[row, list(by_role)] = torch.tensor(list(by_role.values()), dtype=torch.long).view(-1, 2)
        inputs = collate_sentences(sentences, candidates, self._tokenizer)
        return Labelled(inputs, running.bool(), frames.contiguous(), swapped.bool(), torch.tensor(role_rows), spans)

    def _role_spans(self, words: Sequence[Word], annotation: Annotation) -> dict[int, tuple[int, int]]:
        """A role in several parts is learned by its longest."""
        places = self._role_places[annotation.frame]
        return {
            places[role.name]: (covered[0], covered[-1])
            for role in sorted(annotation.roles, key=lambda role: role.end - role.start)
            if role.name in places and (covered := covered_words(words, [role]))
        }

    def _swap(self, words: list[Word], places: tuple[int, ...], annotation: Annotation) -> bool:
        """Sometimes replace the target, in place. Returns whether its new word belongs to other frames only."""
        draw = random.random()
        if draw > 2 * SWAP_SHARE or len(places) != 1:
            return False
        word = words[places[0]]
        scope = annotation.frame if draw < SWAP_SHARE else None
        choices = self._substitutes.get((scope, word.part_of_speech, _inflection(word.text.lower(), word.lemma)))
        if not choices:
            return False
        text, lemma = random.choice(choices)
        words[places[0]] = replace(word, text=text, lemma=lemma)
        new = self._finder.find([words[places[0]]]).get((0,))
        return new is not None and all(self._lexicon.units[unit].frame != annotation.frame for unit in new.listed)


def _inflection(text: str, lemma: str) -> str:
    """A swap keeps this, so that grammar does not give it away."""
    return "" if text == lemma else next((ending for ending in ("s", "ing") if text.endswith(ending)), "past")
