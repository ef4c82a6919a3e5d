"""What a file or a typed worksheet was read as."""

from dataclasses import dataclass, field

from fsr.types import Item


@dataclass(frozen=True)
class Sheet:
    items: list[Item]
    story: str = ""  # the first one, which a file may hold without any question
    notes: list[str] = field(default_factory=list)  # what the user should check
    skipped: list[str] = field(default_factory=list)  # titles, headings and instructions, which no model reads
    questions: str | None = None  # as they were written, where they are about one story
