"""What a file or a typed worksheet was read as."""

from dataclasses import dataclass, field

from fsr.types import Item


@dataclass(frozen=True)
class Sheet:
    items: list[Item]
    story: str = ""  # the first one, which a file may hold without any question
    notes: list[str] = field(default_factory=list)  # what the user should check
    skipped: list[str] = field(default_factory=list)  # titles, instructions, page numbers: all that is left out

    @classmethod
    def of(cls, items: list[Item], notes: list[str] | None = None, skipped: list[str] | None = None) -> "Sheet":
        return cls(items, items[0].story if items else "", notes or [], skipped or [])
