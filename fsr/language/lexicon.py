"""FrameNet's frames, lexical units, roles and relations, as `python -m train.lexicon` compiles them."""

from __future__ import annotations

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fsr.paths import ASSETS

LEXICON_FILE = ASSETS / "framenet.json"
TARGET = "target"  # stands for the target itself among the roles; FrameNet's own names are capitalised


@dataclass(frozen=True)
class LexicalUnit:
    name: str  # "wake up.v"
    frame: str
    frequency: tuple[int, int]  # annotations in running text, then annotated examples

    @property
    def lemma(self) -> str:
        """The name without its part of speech, or remarks such as the one in "aid [act].n"."""
        return " ".join(re.sub(r"\[.*?\]|\(.*?\)", "", self.name.rpartition(".")[0]).split())

    @property
    def part_of_speech(self) -> str:
        return self.name.rpartition(".")[2]


class Lexicon:
    def __init__(self, path: Path) -> None:
        content = path.read_text(encoding="utf-8")
        frames = json.loads(content)["frames"]
        self.fingerprint = hashlib.sha256(content.encode()).hexdigest()[:16]
        self.frame_index: dict[str, int] = {name: index for index, name in enumerate(frames)}
        self.units = [
            LexicalUnit(unit, name, tuple(frequency))
            for name, frame in frames.items()
            for unit, frequency in frame["units"].items()
        ]
        self.unit_index = {(unit.frame, unit.name): index for index, unit in enumerate(self.units)}
        self.frames: list[str] = list(frames)
        self.listed_units = len(self.units)
        self.units_of_frame = {name: [self.unit_index[name, unit] for unit in frames[name]["units"]] for name in frames}
        role_names = sorted({role for frame in frames.values() for role in frame["roles"]})
        self.role_index = {name: index for index, name in enumerate([TARGET, *role_names])}
        self._linked: dict[str, set[str]] = {name: set() for name in frames}
        for name, frame in frames.items():
            for _relation, parent in frame["relations"]:
                self._linked[name].add(parent)
                self._linked[parent].add(name)

    def related_frames(self, frame: str, *, hops: int = 3) -> set[str]:
        """The other frames within `hops` relations of any type, followed in both directions."""
        reached = {frame}
        for _ in range(hops):
            reached = reached.union(*(self._linked[name] for name in reached))
        return reached - {frame}


@cache
def load_lexicon() -> Lexicon:
    return Lexicon(LEXICON_FILE)
