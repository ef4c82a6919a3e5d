"""From a page's words to its rows of text in reading order, without headers, footers and small print.

Programs draw a column, a frame or a table's row in the order in which it is read, so that order is kept unless the
positions contradict it. Distances are in ems, the size of the type.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from fsr.formats.documents.lines import Type

SET_APART = 0.9  # a wider space is a tab
SMALL_PRINT = 0.8  # of the size of the text around it
MARGIN = 0.12  # the share of a page's height, at each end, where headers and footers stand
MOST_ROWS = 500  # a page with more is a chart or a map, and is read as it was drawn
_LABEL = re.compile(r"\(?(?:\d{1,3}|[A-Ka-k])[.)]?|[^\w\s]")
_LISTED_NUMBER = re.compile(r"\d{1,3}[.)]")  # at the top of a page, it is a question's
_CONTENT = re.compile(
    r"\(?(?:\d{1,3}|[A-Ka-k])[.)]\s|[A-K]\s|(?i:question|q|item|passage|text|part) ?\d|(?i:answer)|_+$"
)
# A key's heading, or a number with a letter in a cell of its own.
_KEY = re.compile(r"(?i:answers?(?: key)?|key)(?::|$)|\d{1,3}(?:[.)] |[.)]?\t(?:[^\t]*\t){0,6})[A-K](?:\t|$)")
_PAGE_NUMBER = re.compile(r"\W{0,3}(?:page |p\. ?)?\d{1,3}(?: ?(?:of|/) ?\d{1,3})?\W{0,3}", re.IGNORECASE)


@dataclass
class Word:
    text: str
    left: float
    right: float
    foot: float
    type: Type
    after_space: bool

    def goes_on_at(self, left: float, foot: float) -> bool:
        return abs(foot - self.foot) < 0.15 * self.type.size and self.left - 1 <= left < self.right + self.type.size / 4


@dataclass(eq=False)
class Row:
    """Words on one baseline, from left to right."""

    words: list[Word]
    page: int
    edge: float = 0  # the right edge of the text that it is part of

    @cached_property
    def type(self) -> Type:
        commonest = Type.commonest((word.type, word.text) for word in self.words)
        return Type(commonest.size, all(word.type.is_bold for word in self.words))

    @cached_property
    def foot(self) -> float:
        return next(word.foot for word in self.words if word.type.size == self.type.size)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def text(self) -> str:
        """Without the raised numbers that point to footnotes."""
        parts, size = [self.words[0].text], self.type.size
        spaces = sorted(word.left - above.right for above, word in pairwise(self.words))
        usual = spaces[len(spaces) // 2] if len(spaces) > 4 and spaces[0] > size / 2 else 0  # justified text is loose
        for above, word in pairwise(self.words):
            space = word.left - above.right
            if space > SET_APART * size + (usual if usual < 2 * size else 0) or self._is_raised(above, first=True):
                parts.append(f"\t{word.text}")
            elif not self._is_raised(word):
                parts.append(f" {word.text}" if word.after_space or space > size / 4 else word.text)
        return "".join(parts).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _is_raised(self, word: Word, *, first: bool = False) -> bool:
        is_small = word.type.size < SMALL_PRINT * self.type.size and word.foot < self.foot - self.type.size / 5
        return is_small and word.text.isdecimal() and first == (word is self.words[0])


@dataclass
class Page:
    number: int
    top: float
    bottom: float
    rows: list[Row]
    slanted: str  # a watermark, or a picture's credit
    has_picture: bool


def build_rows(words: Sequence[Word], page: int) -> list[Row]:
    groups: list[list[Word]] = []
    for word in words:
        last = groups[-1][-1] if groups else None
        if last and abs(word.foot - last.foot) < 0.6 * max(word.type.size, last.type.size) and word.left > last.left:
            groups[-1].append(word)
        else:
            groups.append([word])
    rows = [Row(group, page) for group in groups]
    return _unzip_columns(_attach_labels(rows)) if len(rows) <= MOST_ROWS else rows


def split_off_furniture(pages: Sequence[Page]) -> list[str]:
    """Take from the pages what stands in their margins, or is in rare small print, and return its text."""
    margins = {page.number: _margin_rows(page) for page in pages}
    seen: defaultdict[str, set[int]] = defaultdict(set)
    sizes: Counter[float] = Counter()
    for page in pages:
        for row in margins[page.number]:
            seen[_without_numbers(row)].add(page.number)
        for row in page.rows:
            sizes[row.type.size] += len(row.words)
    body = max(sizes, key=sizes.__getitem__, default=0)
    small = {size for size in sizes if size <= SMALL_PRINT * body and 10 * sizes[size] < sizes.total()}
    furniture = [page.slanted for page in pages if page.slanted]
    for page in pages:
        found = set(_small_print(page.rows, small))
        for row, is_far_below in margins[page.number].items():
            repeats = len(seen[_without_numbers(row)]) >= max(2, len(pages) / 3)
            if _PAGE_NUMBER.fullmatch(row.text) or ((repeats or is_far_below) and not _CONTENT.match(row.text)):
                found.add(row)
        furniture += [row.text for row in page.rows if row in found]
        page.rows = [row for row in page.rows if row not in found]
    return furniture


def in_reading_order(rows: Sequence[Row]) -> list[Row]:
    """Rows that were drawn one below another form a frame. A frame goes before those that stand below it."""
    frames: list[list[Row]] = []
    for row in rows:
        if frames and 0 < row.foot - frames[-1][-1].foot < 3.5 * row.type.size:
            frames[-1].append(row)
        else:
            frames.append([row])
    placed: list[tuple[float, float, list[Row]]] = []
    for frame in frames:
        left, right = min(row.left for row in frame), max(row.right for row in frame)
        body = Type.commonest((row.type, word.text) for row in frame for word in row.words)
        edge = max(row.right for row in frame if not row.type.stands_out_from(body))  # a title may be wider
        for row in frame:
            row.edge = right if row.type.stands_out_from(body) else edge
        below = (
            place
            for place, (start, end, other) in enumerate(placed[:MOST_ROWS])
            if other[0].foot > frame[-1].foot and start < right and left < end
        )
        placed.insert(next(below, len(placed)), (left, right, frame))
    return [row for _, _, frame in placed for row in frame]


def _attach_labels(rows: list[Row]) -> list[Row]:
    """Join each number or letter that was drawn on its own, as those in a margin are, to the row that it labels."""
    labels = {row for row in rows if len(row.words) == 1 and _LABEL.fullmatch(row.text)}
    texts = [row for row in rows if row not in labels]
    attached = set()
    for above, label, below in zip([None, *rows], rows, [*rows[1:], None], strict=False):
        if label not in labels:
            continue
        beside = [row for row in texts if abs(row.foot - label.foot) < 0.6 * row.type.size]
        is_alone = below is not None and not labels & {above, below}
        if below and is_alone and below.left > label.right and 0 < label.foot - below.foot < 5 * below.type.size:
            beside = [below]  # in the middle of a table's cell
        if following := [row for row in beside if 0 <= row.left - label.right < 8 * row.type.size]:
            min(following, key=lambda row: row.left).words.insert(0, label.words[0])
        elif preceding := [row for row in beside if row.right <= label.left]:
            max(preceding, key=lambda row: row.right).words.append(label.words[0])
        else:
            continue
        label.words[0].after_space = True
        attached.add(label)
    return [row for row in rows if row not in attached]


def _unzip_columns(rows: list[Row]) -> list[Row]:
    """Separate two columns of running text that were drawn across the page, a row of each at a time."""
    starts = [
        (round(word.left), place, word.text)
        for place, row in enumerate(rows)
        for count, (above, word) in enumerate(pairwise(row.words), start=1)
        if word.left - above.right > SET_APART * word.type.size and count > 1 and len(row.words) - count > 1
    ]
    for gutter, count in Counter(left for left, _, _ in starts).most_common(1):
        places, openings = zip(*((place, text) for left, place, text in starts if left == gutter), strict=True)
        band = rows[places[0] : places[-1] + 1]
        sides = [
            [Row(words, row.page) for row in band if (words := [w for w in row.words if (w.left > gutter - 1) == side])]
            for side in (False, True)
        ]
        runs_on = any(text.isalpha() and text.islower() for text in openings) and all(
            2 * sum(len(row.words) > 3 for row in side) > len(side) for side in sides
        )
        asks = any(row.words[0].text[0].isdecimal() and row.text.endswith("?") for row in sides[1])
        if count > 3 and (runs_on or asks) and all(row.right < gutter for row in sides[0]):
            rest = rows[places[-1] + 1 :]
            ends = 0  # the left column may be the longer one, unless a question shows that both have ended
            while ends < len(rest) and rest[ends].right < gutter and (asks or not _CONTENT.match(rest[ends].text)):
                ends += 1
            return [*rows[: places[0]], *sides[0], *rest[:ends], *sides[1], *rest[ends:]]
    return rows


def _small_print(rows: Sequence[Row], sizes: Collection[float]) -> Iterator[Row]:
    """The rows in these sizes, but for labels, and for any run of them that holds a key."""
    for size, group in groupby(rows, key=lambda row: row.type.size):
        run = list(group)
        if size in sizes and not any(_KEY.match(row.text) for row in run):
            yield from (row for row in run if not _LABEL.fullmatch(row.text))


def _margin_rows(page: Page) -> dict[Row, bool]:
    """The few rows at each end that a space parts from the body, and for each whether it lies far below it."""
    found: dict[Row, bool] = {}
    depth = MARGIN * (page.bottom - page.top)
    rows = sorted(page.rows, key=lambda row: row.foot)
    for end, inwards in ((page.top, rows[:5]), (page.bottom, rows[::-1][:5])):
        for count, row in enumerate(inwards[:4], start=1):
            if abs(row.foot - end) > depth or (end == page.top and _LISTED_NUMBER.fullmatch(row.text)):
                break
            inner = inwards[count] if count < len(inwards) else None
            space = abs(inner.foot - row.foot) / row.type.size if inner else depth
            if space > 1.7:
                is_far_below = end == page.bottom and space > 3.5 and end - row.foot < 0.6 * depth
                found = dict.fromkeys(inwards[:count], is_far_below) | found
    return found


def _without_numbers(row: Row) -> str:
    """Odd and even pages may hold the same words in another order."""
    return " ".join(sorted(re.findall(r"[^\W\d]+", row.text.casefold())))
