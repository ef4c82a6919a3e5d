"""The standard micro F1s of frame parsing, by exact offsets."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from fsr.language.frame_parser.parser import FrameParser
from fsr.language.frame_parser.targets import Target
from fsr.types import Role
from train.frame_parser.corpus import Sentence
from train.frame_parser.examples import covered_words

NON_CORE_WEIGHT = 0.5


@dataclass(frozen=True)
class F1:
    matched: float
    predicted: float
    gold: float

    @classmethod
    def between(cls, predicted: dict[Hashable, float], gold: dict[Hashable, float]) -> "F1":
        """Each item comes with its weight."""
        matched = sum(weight for item, weight in predicted.items() if item in gold)
        return cls(matched, sum(predicted.values()), sum(gold.values()))

    @property
    def percent(self) -> float:
        return 200 * self.matched / max(self.predicted + self.gold, 1)

    def __str__(self) -> str:
        precision, recall = (100 * self.matched / max(total, 1) for total in (self.predicted, self.gold))
        return f"{self.percent:.1f} (precision {precision:.1f}, recall {recall:.1f})"


class Scorer:
    """Inferred frames are left out of every score, since FrameNet's annotation cannot contain them."""

    def __init__(self, parser: FrameParser, sentences: Sequence[Sentence]) -> None:
        self._parser = parser
        self._words = [sentence.words for sentence in sentences]
        self._gold = [
            [Target(covered_words(words, each.target), each.frame, roles=each.roles) for each in sentence.annotations]
            for words, sentence in zip(self._words, sentences, strict=True)
        ]

    def all(self) -> dict[str, F1]:
        unaided = self._unaided()
        return {
            "targets": self.targets(unaided),
            "frames, given targets": self.frames(),
            "roles, given targets and frames": self.roles(),
            "roles, end to end": F1.between(self._role_items(unaided), self._role_items(self._gold)),
        }

    def targets(self, predicted: Sequence[Sequence[Target]] | None = None) -> F1:
        def items(parsed: Sequence[Sequence[Target]]) -> dict[Hashable, float]:
            return {(index, target.words): 1 for index, targets in enumerate(parsed) for target in targets}

        return F1.between(items(predicted or self._unaided()), items(self._gold))

    def frames(self) -> F1:
        predicted = self._parser.parse(self._words, [[Target(each.words) for each in row] for row in self._gold])
        pairs = [pair for rows in zip(predicted, self._gold, strict=True) for pair in zip(*rows, strict=True)]
        return F1(sum(ours.frame == gold.frame for ours, gold in pairs), len(pairs), len(pairs))

    def roles(self) -> F1:
        return F1.between(self._role_items(self._parser.parse(self._words, self._gold)), self._role_items(self._gold))

    def _unaided(self) -> list[list[Target]]:
        return [
            [each for each in row if each.unit and not each.unit.inferred] for row in self._parser.parse(self._words)
        ]

    def _role_items(self, parsed: Sequence[Sequence[Target]]) -> dict[Hashable, float]:
        def weight(target: Target, role: Role) -> float:
            return 1 if self._parser.lexicon.is_core(str(target.frame), role.name) else NON_CORE_WEIGHT

        return {
            (index, target.words, target.frame, role): weight(target, role)
            for index, targets in enumerate(parsed)
            for target in targets
            for role in target.roles
        }
