"""The data that passes between folders, and out to users. Offsets count code points in the text as given."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal, cast

# An answer with less confidence than this is marked as unsure.
SURE = 0.7


@cache
def _adapter(kind: type) -> Any:
    """With a schema, pydantic converts four times as fast as when it must inspect each value."""
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


class _AsJson:
    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints and the HTTP API returns."""
        return _adapter(cast(type, type(self))).dump_python(self, mode="json", exclude={"story"}, warnings=False)

    def _repr_html_(self) -> str:
        """What a notebook displays."""
        from fsr.notebook.display import to_html

        return to_html(self)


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
    """A frame, the target that evokes it, and the lexical unit that the target matches.

    `start` and `end` enclose the target, and `target` lists its own words: "put" and "on" in "put her coat on".
    """

    name: str
    start: int
    end: int
    lexical_unit: str
    inferred: bool = False
    roles: tuple[Role, ...] = ()
    alternatives: tuple[str, ...] = ()  # other frames that the parser found nearly as likely
    target: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Analysis(_AsJson):
    words: tuple[Word, ...]
    sentences: tuple[Span, ...]
    frames: tuple[Frame, ...]

    def __repr__(self) -> str:
        return f"Analysis({len(self.words)} words, {len(self.sentences)} sentences, {len(self.frames)} frames)"


@dataclass(frozen=True)
class Question:
    text: str
    options: Sequence[str] = ()


@dataclass(frozen=True)
class StoryLabel:
    """The number or letter that a worksheet prints beside a part of its story, and that part's first offset."""

    kind: Literal["passage", "paragraph", "line", "sentence"]
    name: str
    start: int


@dataclass(frozen=True)
class Item:
    """A question as a file gives it.

    `key` is the index of the right option. `answers` are the accepted texts of an open question, and empty where the
    story has none. Both are None where the file doesn't say.
    """

    story: str
    question: Question
    key: int | None = None
    id: str | int | None = None
    answers: tuple[str, ...] | None = None
    answer_start: int | None = None  # of the first answer
    kind: str | None = None  # a data set's own class of question
    source: str | None = None  # the article or tale that the story is part of
    number: str | None = None  # as a worksheet has it, like `letters`
    letters: tuple[str, ...] = ()
    problem: str | None = None  # why it cannot be answered
    keys: tuple[int, ...] = ()  # in place of `key`, where several options are right
    labels: tuple[StoryLabel, ...] = ()

    def letter(self, option: int) -> str:
        return self.letters[option] if option < len(self.letters) else chr(ord("A") + option)

    @property
    def origin(self) -> str:
        """Its source, or else its story. Questions of one origin are held out together."""
        return self.source or self.story

    @property
    def key_text(self) -> str:
        """The key as a worksheet would give it, or nothing."""
        if self.key is not None:
            return self.letter(self.key)
        if self.keys:
            return ", ".join(map(self.letter, self.keys))
        return "" if self.answers is None else next(iter(self.answers), "not stated")


@dataclass(frozen=True)
class Option:
    text: str
    probability: float


@dataclass(frozen=True)
class Alternative:
    """A runner-up among an open question's spans."""

    text: str
    start: int
    end: int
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
    """A link from a predicate in the chosen option, or with `option` None in the question, to one in the evidence.

    `frames` and `relations` are FrameNet's path between their frames. `roles` are those of the story's frame, and
    `role` names the one that holds the support. `tree_path` runs from that role's head word to the story's predicate.
    """

    option: int | None
    source: Span
    story: Span
    frames: tuple[str, ...]
    relations: tuple[str, ...]
    score: float
    inferred: bool  # whether the frame at either end is
    role: str
    roles: tuple[Role, ...]
    tree_path: tuple[Span, ...]


# "not stated" is said only of a story that was read whole, and "not found" of one that was read in part.
Status = Literal["answered", "implied", "not stated", "not found", "unsupported"]
# What a question asks for. From "opinion" on, they are for a person to answer, and have the status "unsupported".
Kind = Literal[
    "choice", "selection", "ordering", "open", "opinion", "long answer", "picture", "missing part", "sorting"
]
_UNSUPPORTED = {
    "opinion": "This asks for the pupil's own opinion or experience, so it has no single answer.",
    "long answer": "This asks for a longer piece of writing, which the model cannot give.",
    "picture": "This is about a picture, and the model reads only text.",
    "missing part": "This names a paragraph, line or earlier question that the model was not given.",
    "sorting": "The model puts things in order only by when they happen.",
}
_NO_SPAN = {
    "implied": "Not stated in so many words.",
    "not stated": "The story doesn't say.",
    "not found": "Not found in the parts that were read.",
}


@dataclass(frozen=True, kw_only=True)
class Result(_AsJson):
    """`tied` lists the options that share the top probability, and is empty when one option wins.

    `choices` are all the chosen options: one, several for a selection, or all in sequence for an ordering.
    """

    question: str
    answer: str | None
    confidence: float
    kind: Kind = "open"
    choice: int | None = None
    choices: tuple[int, ...] = ()
    options: tuple[Option, ...] = ()
    span: Span | None = None
    support: tuple[Span, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    unsure: bool
    read: tuple[Span, ...] = ()
    scope: Span | None = None  # the part of the story that the question names
    status: Status = "answered"
    alternatives: tuple[Alternative, ...] = ()
    tied: tuple[int, ...] = ()
    frame_paths: tuple[FramePath, ...] = ()
    frame_attention: tuple[FrameAttention, ...] = ()
    story: str = field(default="", compare=False)  # for display only, and left out of the JSON

    def __repr__(self) -> str:
        return f"Result(answer={self.answer!r}, confidence={self.confidence:.2f}, status={self.status!r})"

    @property
    def remark(self) -> str:
        """What a person should be told beside the answer, or in its place."""
        if self.status == "unsupported":
            return _UNSUPPORTED[self.kind]
        doubt = "A tie." if self.tied else "Not sure." if self.unsure else ""
        note = "Written by the model, not quoted from the story." if self.is_written else _NO_SPAN.get(self.status, "")
        return f"{note} {doubt}".strip()

    @property
    def is_written(self) -> bool:
        return self.status == "implied" and self.answer is not None

    def source_text(self, link: FramePath) -> str:
        """The words of the question or option from which a link starts."""
        text = self.question if link.option is None else self.options[link.option].text
        return text[link.source.start : link.source.end]

    def share_read(self, story: str) -> float:
        """Of the story, or of the part that the question names. An unsupported question leaves nothing to read."""
        scope = self.scope or Span(0, len(story))
        return sum(part.end - part.start for part in self.read or [scope]) / (scope.end - scope.start)
