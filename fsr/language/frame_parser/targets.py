"""Which candidates are targets, and with which frames."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from fsr.language.frame_parser.candidates import Candidate
from fsr.language.frame_parser.config import Thresholds
from fsr.language.frame_parser.network import TargetScores
from fsr.language.lexicon import LexicalUnit, Lexicon
from fsr.types import Role


@dataclass(frozen=True)
class Target:
    """`words` index the sentence. With `frame` None, only the words are known."""

    words: tuple[int, ...]
    frame: str | None = None
    unit: LexicalUnit | None = None
    roles: tuple[Role, ...] = ()
    alternatives: tuple[str, ...] = ()


class TargetChooser:
    """Decides on one batch's candidates. `row` indexes them."""

    def __init__(
        self, scores: TargetScores, candidates: Sequence[Candidate], lexicon: Lexicon, thresholds: Thresholds
    ) -> None:
        self._candidates, self._lexicon, self._thresholds = candidates, lexicon, thresholds
        self._is_target = scores.is_target.sigmoid().tolist()
        self._unlisted = scores.unlisted_sense.tolist()
        self._senses = (scores.units + scores.running_text_bias).softmax(dim=1).tolist()
        self._all_frames = scores.frames.softmax(dim=1).cpu().numpy()

    def choose(self, sentence_of_row: Sequence[int]) -> dict[int, Target]:
        """The longest and then likeliest first, and no word in two targets."""
        chosen: dict[int, Target] = {}
        taken: set[tuple[int, int]] = set()
        for row, candidate in sorted(
            enumerate(self._candidates), key=lambda p: (-len(p[1].words), -self._is_target[p[0]])
        ):
            places = {(sentence_of_row[row], place) for place in candidate.words}
            if not places & taken and (target := self._listed_target(row) or self._inferred_target(row)):
                chosen[row] = target
                taken |= places
        return dict(sorted(chosen.items(), key=lambda pair: pair[1].words))

    def force_frame(self, row: int) -> str:
        """For a candidate that is known to be a target."""
        ranked = self._rank_listed(row)
        return ranked[0][0].frame if ranked else self._lexicon.frames[self._all_frames[row].argmax()]

    def _listed_target(self, row: int) -> Target | None:
        if not (ranked := self._rank_listed(row)):
            return None
        (unit, probability), *others = ranked
        limits = self._thresholds
        alternatives = {other.frame: share for other, share in others if share >= limits.alternative}
        # FrameNet's annotators passed over many everyday words, so a frame that is beyond doubt needs less.
        is_plain = self._against_all(row, unit) >= limits.plain_frame
        if self._candidates[row].is_predicate:  # it evokes some frame, so two close ones do not cancel out
            probability += sum(alternatives.values())
        elif self._is_target[row] < (limits.plain_target if is_plain else limits.target):
            return None
        if probability * self._has_listed_sense(row, ranked) < limits.frame:
            return None
        return Target(self._candidates[row].words, unit.frame, unit, alternatives=tuple(alternatives))

    def _inferred_target(self, row: int) -> Target | None:
        """WordNet only proposes a frame: the network must find it likely in this sentence too."""
        candidate = self._candidates[row]
        units = [self._lexicon.units[index] for index in candidate.inferred]
        if not units:
            return None
        best = max(units, key=lambda unit: self._against_all(row, unit))
        needed = self._thresholds.frame if best.is_rare or any(candidate.agrees) else self._thresholds.inferred
        return Target(candidate.words, best.frame, best) if self._against_all(row, best) >= needed else None

    def _rank_listed(self, row: int) -> list[tuple[LexicalUnit, float]]:
        """Each listed frame's likeliest unit, with the frame's probability, which "buy.v" and "buy.n" would share."""
        by_frame: dict[str, list[tuple[float, int]]] = defaultdict(list)
        for index, probability in zip(self._candidates[row].listed, self._senses[row], strict=False):
            by_frame[self._lexicon.units[index].frame].append((probability, index))
        frames = [(self._lexicon.units[max(units)[1]], sum(p for p, _ in units)) for units in by_frame.values()]
        return sorted(frames, key=lambda pair: -pair[1])

    def _has_listed_sense(self, row: int, ranked: Sequence[tuple[LexicalUnit, float]]) -> float:
        """Another sense shows in the head trained on swaps, or as probability on frames that the word does not list."""
        listed = max(sum(self._against_all(row, unit) for unit, _ in ranked), 1e-9)
        even = self._thresholds.listed_share
        odds_against = max(math.exp(min(self._unlisted[row], 50)), (1 - listed) / listed * even / (1 - even))
        return 1 / (1 + odds_against * math.exp(ranked[0][0].doubt))

    def _against_all(self, row: int, unit: LexicalUnit) -> float:
        return float(self._all_frames[row, self._lexicon.frame_index[unit.frame]])
