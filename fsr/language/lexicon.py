"""FrameNet's frames, lexical units, roles and relations, as `python -m train.lexicon` compiles them."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fsr.nn.loading import collector_paused
from fsr.paths import ASSETS, digest

LEXICON_FILE = ASSETS / "framenet.json"
MAX_HOPS = 3  # FSR section 2.3
TARGET = "target"  # stands for the target itself among the roles; FrameNet's own names are capitalised
_REMARK = re.compile(r"\[[^][]*\]|\([^()]*\)")


@dataclass(frozen=True)
class LexicalUnit:
    name: str  # "wake up.v"
    frame: str
    inferred: bool = False  # through WordNet; FrameNet does not list it
    is_rare: bool = False  # inferred for one of the word's senses, not for the word as a whole
    doubt: float = 0.0  # log odds added against it, where the word usually has a sense that FrameNet lacks

    @property
    def lemma(self) -> str:
        """The name without its part of speech, or remarks such as the one in "aid [act].n"."""
        return " ".join(_REMARK.sub("", self.name.rpartition(".")[0]).split())

    @property
    def part_of_speech(self) -> str:
        return self.name.rpartition(".")[2]


class Lexicon:
    """`units` holds the `listed_units` that FrameNet lists, and then the inferred ones."""

    def __init__(self, path: Path) -> None:
        content = path.read_text(encoding="utf-8")
        frames = json.loads(content)["frames"]
        self.fingerprint = digest(content.encode())
        self.frames: list[str] = list(frames)
        self.frame_index = {name: index for index, name in enumerate(self.frames)}
        self.units = [
            LexicalUnit(unit, name, doubt=frame["doubts"].get(unit, 0.0))
            for name, frame in frames.items()
            for unit in frame["units"]
        ]
        self.listed_units = len(self.units)
        for key, is_rare in (("inferred", False), ("inferred_rare", True)):
            self.units += [LexicalUnit(unit, name, True, is_rare) for name in frames for unit in frames[name][key]]
        self.unit_index = {(unit.frame, unit.name): index for index, unit in enumerate(self.units)}
        self.frame_of_unit = [self.frame_index[unit.frame] for unit in self.units]
        self.units_of_frame = {name: [self.unit_index[name, unit] for unit in frames[name]["units"]] for name in frames}
        self.roles: dict[str, dict[str, str]] = {name: frame["roles"] for name, frame in frames.items()}
        role_names = sorted({role for roles in self.roles.values() for role in roles})
        self.role_index = {name: index for index, name in enumerate([TARGET, *role_names])}
        # Relations are followed in both directions.
        self.links: dict[str, dict[str, str]] = {name: {} for name in frames}
        for name, frame in frames.items():
            for relation, parent in frame["relations"]:
                self.links[name].setdefault(parent, relation)
                self.links[parent].setdefault(name, relation)

    def is_core(self, frame: str, role: str) -> bool:
        return self.roles[frame].get(role) in ("Core", "Core-Unexpressed")

    def related_frames(self, frame: str) -> set[str]:
        """The other frames within three relations of any type."""
        reached = {frame}
        for _ in range(MAX_HOPS):
            reached = reached.union(*(self.links[name] for name in reached))
        return reached - {frame}


@cache
@collector_paused()
def load_lexicon() -> Lexicon:
    return Lexicon(LEXICON_FILE)
