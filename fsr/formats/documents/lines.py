"""A document as lines that keep what its layout says about them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

GAP = "\n\n"
# Type this much larger than the body's stands out.
LARGER = 1.12
# Text this short, at the start of a line or in a cell of its own, is only a number or letter.
LONGEST_LABEL = 4


@dataclass(frozen=True)
class Line:
    """A list's label is part of the text, as it is printed. Tabs separate table cells, and text that is set apart."""

    text: str
    before: str = "\n"  # what joins it to the line above: line breaks, a space, or nothing inside a word
    indent: float = 0  # in characters or points: only comparisons count
    page: int = 0
    is_wrapped: bool = False  # the line above had no room for its first word
    is_prominent: bool = False  # a heading, or set larger or bolder than the body
    is_stressed: bool = False  # bold, coloured, underlined or highlighted, but perhaps for its label
    is_furniture: bool = False  # a header, footer, watermark or footnote

    @property
    def has_gap(self) -> bool:
        return self.before.count("\n") > 1


@dataclass(frozen=True)
class Document:
    lines: list[Line]
    notes: list[str] = field(default_factory=list)  # about parts that could not be read

    @property
    def text(self) -> str:
        return join_lines(line for line in self.lines if not line.is_furniture)


@dataclass(frozen=True)
class Type:
    """The size and weight of a line's letters."""

    size: float
    is_bold: bool

    @classmethod
    def commonest(cls, texts: Iterable[tuple["Type", str]]) -> "Type":
        letters: Counter[Type] = Counter()
        for kind, text in texts:
            letters[kind] += len(text)
        return max(letters, key=letters.__getitem__, default=cls(0, False))

    def stands_out_from(self, body: "Type") -> bool:
        return self.size > LARGER * body.size or (self.is_bold and not body.is_bold)


def join_lines(lines: Iterable[Line]) -> str:
    return "".join(line.before + line.text for line in lines).strip()


def ends_sentence(text: str) -> bool:
    return text.rstrip(" \t\"'\u201d\u2019)]").endswith((*".?!\u2026",))
