"""Tell a worksheet's story from its questions, and both from the instructions around them."""

from collections.abc import Sequence
from itertools import pairwise

from fsr.formats.worksheet import lines as patterns
from fsr.formats.worksheet.blocks import Block
from fsr.formats.worksheet.lines import ends_question
from fsr.formats.worksheet.questions import pair_named_in, unsupported

LONGEST_TITLE = 70
SHORTEST_PROSE = 160
LONGEST_STEM = 300
_SENTENCE_ENDS = (*".!?\"'\u201d\u2019,;",)


def is_question(block: Block) -> bool:
    """Among questions, where little else is expected."""
    opens_like_one = patterns.ASKING.match(block.text) or patterns.TELLING.match(block.text) or unsupported(block.text)
    is_marked = block.number is not None or block.options or block.key is not None or block.is_asking
    return not block.is_heading and bool(is_marked or "?" in block.text or opens_like_one)


def is_instruction(block: Block, following: Sequence[Block]) -> bool:
    if block.number is not None or block.options or block.key or ends_question(block.text):
        return False
    return bool(patterns.INSTRUCTION.fullmatch(block.text)) or _sets_exercise(block, following)


def starts_story(blocks: Sequence[Block]) -> bool:
    """Whether the first of `blocks` is prose, or a title straight above it."""
    for block in blocks:
        if _is_prose(block) or (block.is_heading and patterns.STORY_HEADING.fullmatch(block.text)):
            return True
        if is_question(block):
            break
    return False


def find_first_question(blocks: Sequence[Block], start: int = 0) -> int:
    """The place of the block that ends the story. A story's paragraphs may be numbered, and may ask things too."""
    for place in range(start, len(blocks)):
        block, following = blocks[place], blocks[place + 1 : place + 3]
        if block.number is not None:
            follows_on = place > start and blocks[place - 1].number is not None and block.number not in ("1", "")
            found = (not follows_on and _run_asks(blocks, place)) or (_plainly_asks(block) and len(block.options) > 1)
        elif block.is_heading:
            found = bool(patterns.QUESTIONS_HEADING.fullmatch(block.text)) and _heads_questions(following)
        elif _plainly_asks(block):
            found = len(block.options) > 1 or block.key is not None or _only_questions_follow(blocks, place)
        else:
            found = _sets_exercise(block, following)
        if found:
            return place
    return len(blocks)


def read_story(written: Sequence[str], blocks: Sequence[Block], skipped: list[str]) -> str:
    """The lines of all but the last of `blocks` as they were written, without the title, headings or instructions."""
    kept: list[str] = []
    last = max((place for place, block in enumerate(blocks[:-1]) if not _is_aside(block)), default=-1)
    for place, (block, following) in enumerate(pairwise(blocks)):
        is_title = place < last and len(block.stem) == 1 and not block.options and _is_title(block.text)
        if block.is_heading or place > last or (not kept and (is_title or _is_aside(block))):
            skipped.append(block.text)
            continue
        lines = list(written[block.first : following.first])
        while not kept and len(lines) > 1 and _stands_above(lines[0].strip(), lines[1].strip()):
            skipped.append(lines.pop(0).strip())
        while place == last and len(lines) > 1 and _stands_below(lines[-1].strip()):
            skipped += [line] if not patterns.EMPTY.fullmatch(line := lines.pop().strip()) else []
        kept += lines
    return "\n".join(kept).strip()


def _is_prose(block: Block) -> bool:
    is_marked = block.is_heading or block.number is not None or block.options or block.is_asking
    return not is_marked and len(block.text) >= SHORTEST_PROSE and not patterns.INSTRUCTION.fullmatch(block.text)


def _is_aside(block: Block) -> bool:
    """A heading, or an instruction that has no story run into it."""
    return block.is_heading or (len(block.stem) < 3 and block.text.count(". ") < 2 and is_instruction(block, []))


def _sets_exercise(block: Block, following: Sequence[Block]) -> bool:
    """As "Match the words" and "Are these true or false?" do, above a numbered list."""
    leads_list = bool(following) and following[0].number is not None and len(block.text) < SHORTEST_PROSE
    return leads_list and bool(unsupported(block.text) or pair_named_in(block.text))


def _plainly_asks(block: Block) -> bool:
    is_lettered = len(block.options) > 1 and all(each.letter for each in block.options)
    if block.number is None:
        return len(block.text) <= LONGEST_STEM and (is_lettered or block.is_asking)
    names_pair = pair_named_in(block.text[:16]) or pair_named_in(block.text[-16:])
    is_exercise = names_pair or unsupported(block.text) or patterns.TELLING.match(block.text)
    return bool(is_lettered or block.key or (len(block.text) <= LONGEST_STEM and (block.is_asking or is_exercise)))


def _run_asks(blocks: Sequence[Block], first: int) -> bool:
    """Whether at least half of the numbered run that starts here plainly asks something."""
    end = first + 1
    while end < len(blocks) and blocks[end].number not in (None, "1", ""):
        end += 1
    return 2 * sum(map(_plainly_asks, blocks[first:end])) >= end - first


def _heads_questions(following: Sequence[Block]) -> bool:
    """ "Questions" can also be part of a title, above the story."""
    return any(map(is_question, following)) and (is_question(following[0]) or _is_aside(following[0]))


def _only_questions_follow(blocks: Sequence[Block], first: int) -> bool:
    for place in range(first + 1, len(blocks)):
        block = blocks[place]
        if _is_prose(block) or not (is_question(block) or _is_aside(block)):
            return place - first > 2  # after three questions, another story has begun
    return True


def _is_title(line: str) -> bool:
    return 0 < len(line) <= LONGEST_TITLE and not line.endswith(_SENTENCE_ENDS)


def _stands_above(line: str, following: str) -> bool:
    """A title or instruction with no gap below it, as in a PDF. A wrapped line would be as long as the next."""
    is_short = _is_title(line) and (2 * len(line) < len(following) or bool(patterns.INSTRUCTION.fullmatch(following)))
    return not following[:1].islower() and (is_short or bool(patterns.INSTRUCTION.fullmatch(line)))


def _stands_below(line: str) -> bool:
    return bool(patterns.EMPTY.fullmatch(line) or (line[0].isupper() and patterns.INSTRUCTION.fullmatch(line)))
