"""The data that passes between folders, and out to users. Offsets count code points in the text as given."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any


class _AsJson:
    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints and the HTTP API returns."""
        return json.loads(json.dumps(self, default=asdict))


@dataclass(frozen=True)
class Span:
    start: int
    end: int


@dataclass(frozen=True)
class Word:
    """`head` and `ancestors` index into the analysis's words, nearest ancestor first."""

    text: str
    start: int
    end: int
    lemma: str
    part_of_speech: str
    head: int | None
    relation: str
    ancestors: tuple[int, ...]


@dataclass(frozen=True)
class Role:
    name: str
    start: int
    end: int


@dataclass(frozen=True)
class Frame:
    """A frame, the offsets of the target that evokes it, and the lexical unit that the target matches."""

    name: str
    start: int
    end: int
    lexical_unit: str
    inferred: bool = False
    roles: tuple[Role, ...] = ()
    alternatives: tuple[str, ...] = ()  # other frames that the parser found nearly as likely


@dataclass(frozen=True)
class Analysis(_AsJson):
    words: tuple[Word, ...]
    sentences: tuple[Span, ...]
    frames: tuple[Frame, ...]


@dataclass(frozen=True)
class Question:
    text: str
    options: Sequence[str] = ()


@dataclass(frozen=True)
class Item:
    """A question as a file gives it. `key` is the index of the right option, where the file has one."""

    story: str
    question: Question
    key: int | None = None
    id: str | int | None = None


@dataclass(frozen=True)
class Option:
    text: str
    probability: float


@dataclass(frozen=True)
class Evidence:
    start: int
    end: int
    score: float


@dataclass(frozen=True)
class Weight:
    name: str
    weight: float


@dataclass(frozen=True)
class FrameAttention:
    """The model's strongest weights for a target: TLUA's over its frame's other units, FRA's over related frames."""

    frame: str
    lexical_unit: str
    lexical_units: tuple[Weight, ...]
    related_frames: tuple[Weight, ...]
    inferred: bool


@dataclass(frozen=True)
class FramePath:
    """FrameNet's relations from a target in an option, or with `option` None in the question, to one in the story."""

    option: int | None
    source: Span
    story: Span
    frames: tuple[str, ...]
    relations: tuple[str, ...]
    score: float
    inferred: bool  # whether the frame at either end is


@dataclass(frozen=True)
class Result(_AsJson):
    """`tied` lists the options that share the top probability, and is empty when one option wins."""

    question: str
    answer: str | None
    confidence: float
    choice: int | None
    options: tuple[Option, ...]
    span: Span | None
    evidence: tuple[Evidence, ...]
    unsure: bool
    read: tuple[Span, ...]
    tied: tuple[int, ...]
    frame_paths: tuple[FramePath, ...]
    frame_attention: tuple[FrameAttention, ...]
