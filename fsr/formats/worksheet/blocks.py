"""Group a worksheet's lines into blocks: a paragraph, a heading, or a question with its options and key."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from fsr.formats.worksheet import lines as patterns
from fsr.formats.worksheet.lines import Lettered, ends_question, split_letters

LONGEST_WRAP = 12  # lines that one question can run over


@dataclass
class Block:
    first: int  # the index of its first line
    stem: list[str]
    number: str | None = None  # empty after a bare "Q:"
    mark: str | None = None  # what follows the number
    options: list[Lettered] = field(default_factory=list)  # a bullet has an empty letter
    key: str | None = None
    is_heading: bool = False

    @property
    def text(self) -> str:
        return " ".join(self.stem)

    @property
    def is_asking(self) -> bool:
        return any(ends_question(line) or patterns.BLANK.search(line) for line in self.stem[-LONGEST_WRAP:])


def group_lines(lines: Sequence[str]) -> list[Block]:
    """`lines` are stripped."""
    blocks: list[Block] = []
    last: Block | None = None  # the one that the next line may belong to
    after_gap = True
    for index, written in enumerate(lines):
        if patterns.EMPTY.fullmatch(written):
            after_gap = True
            continue
        line = re.sub(r"^#+ +(?=\S)", "", written)
        is_wrapped = last is not None and not after_gap and line[0].islower() and not patterns.FURNITURE.fullmatch(line)
        key = patterns.KEY.fullmatch(line)
        if last and key:
            last.key = _key_of(key)
        elif key or (not is_wrapped and _is_heading(line, is_marked=line != written)):
            blocks.append(Block(index, [line], is_heading=True))
            is_interrupted = last and (last.number or last.options) and patterns.FURNITURE.fullmatch(line)
            last = last if is_interrupted else None  # a page may end inside a question
        else:
            count = len(blocks)
            is_placed = _add_numbered(blocks, last, index, line, after_gap) or (
                last and _add_options(blocks, last, index, line)
            )
            if not is_placed:
                coming = [line, *lines[index + 1 : index + LONGEST_WRAP]]
                if last is None or last.key is not None or _starts_block(last, coming, after_gap):
                    blocks.append(last := Block(index, []))
                _add_text(last, line)
            last = blocks[-1] if len(blocks) > count else last
        after_gap = False
    return blocks


def _key_of(found: re.Match[str]) -> str:
    """A line left for the pupil's answer is no key."""
    return "" if patterns.EMPTY.fullmatch(found["answer"]) else found["answer"]


def _is_heading(line: str, *, is_marked: bool) -> bool:
    if is_marked and not (ends_question(line) or patterns.NUMBER.match(line)):
        return True
    kinds = (patterns.FURNITURE, patterns.QUESTIONS_HEADING, patterns.HEADING)
    return any(kind.fullmatch(line) for kind in kinds)


def _add_numbered(blocks: list[Block], last: Block | None, index: int, line: str, after_gap: bool) -> bool:
    if not (found := patterns.NUMBER.match(line)):
        return False
    number, rest = found["named"] or found["bare"] or "", line[found.end() :]
    if last and found["bare"]:
        follows = last.number and last.mark == found["mark"] and int(number) == int(last.number) + 1
        continues = int(number) == len(last.options) + 1 and all(each.letter.isdigit() for each in last.options)
        is_question = ends_question(rest) or patterns.BLANK.search(rest) or not rest
        if continues and last.is_asking and not is_question and (last.options or not follows):
            last.options.append(Lettered(number, rest, False))
            return True
        is_unfinished = not last.options and last.stem and last.stem[-1][-1].islower()
        if is_unfinished and not (after_gap or follows or number == "1" or is_question):
            return False  # a wrapped line that happens to start with a number
    blocks.append(Block(index, [], number, found["mark"]))
    _add_text(blocks[-1], rest)
    return True


def _add_options(blocks: list[Block], last: Block, index: int, line: str) -> bool:
    bullet = patterns.BULLET.match(line)
    rest = line[bullet.end() :] if bullet else line
    before, lettered = split_letters(line if line.startswith("*") else rest)
    if lettered and not before:
        taken = {each.letter.lower() for each in last.options}
        if last.key is not None or lettered[0].letter.lower() in taken or not (taken or lettered[0].letter in "aAF"):
            return False
        *others, final = lettered
        last.options += [*others, final._replace(text=_without_key(last, final.text))]
    elif bullet and rest and ends_question(rest):
        blocks.append(Block(index, [rest], ""))
    elif bullet and rest and last.key is None:
        last.options.append(Lettered("", rest, bullet["tick"] in ("x", "X")))
    elif line.startswith("*") and last.is_asking and all(not each.letter for each in last.options) and last.options:
        last.options.append(Lettered("", line, False))
    else:
        return False
    return True


def _starts_block(last: Block, coming: Sequence[str], after_gap: bool) -> bool:
    """Whether the first of the `coming` lines starts something new, rather than going on with `last`."""
    line = coming[0]
    if not last.stem and not last.options:
        return False  # a number on a line of its own
    previous = last.options[-1].text if last.options else last.stem[-1]
    is_closed = bool(last.options) or previous.rstrip("\"'\u201d\u2019)_ ").endswith((*".?!:",))
    if after_gap:
        return is_closed or not line[0].islower() or last.number is None
    if last.number is not None and not last.options:
        return False
    if not (is_closed or last.is_asking) or (line[0].islower() and not patterns.ASKING.match(line)):
        return False
    if not last.options and not last.is_asking:  # a story's last line, and straight below it a question
        return bool(patterns.ASKING.match(line)) and _asks(coming)
    return _asks(coming) or (bool(last.options) and bool(patterns.INSTRUCTION.fullmatch(line)))


def _asks(lines: Sequence[str]) -> bool:
    """Whether a question starts on the first line, and perhaps wraps onto the others."""
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        before, lettered = split_letters(following)
        if ends_question(split_letters(line)[0]) or patterns.BLANK.search(line):
            return True
        if lettered and not before:
            return lettered[0].letter in "aA"
        goes_on = following[:1].islower() or (patterns.ASKING.match(lines[0]) and not line.endswith("."))
        if not following or not goes_on or patterns.NUMBER.match(following):
            break
    return False


def _add_text(block: Block, line: str) -> None:
    line = _without_key(block, line)
    if block.options:
        *others, last = block.options
        block.options = [*others, last._replace(text=f"{last.text} {line}")]
        return
    before, block.options = split_letters(line)
    block.stem += [before] if before else []


def _without_key(block: Block, line: str) -> str:
    found = patterns.KEY_AT_END.search(line)
    if found is None or not (block.options or block.number is not None or block.is_asking or "?" in line):
        return line
    if not (block.options or split_letters(line)[1] or line[: found.start()].rstrip().endswith((*"?._",))):
        return line
    block.key = _key_of(found)
    return line[: found.start()].strip()
