"""Worksheets as people write them: a story, then questions, with titles, instructions and keys among them."""

from fsr.formats.sheet import Sheet
from fsr.formats.text import split_lines
from fsr.formats.worksheet import lines as patterns
from fsr.formats.worksheet.blocks import group_lines
from fsr.formats.worksheet.key_list import apply_keys, split_off_keys
from fsr.formats.worksheet.questions import read_block
from fsr.formats.worksheet.stories import find_first_question, is_instruction, is_question, read_story, starts_story
from fsr.types import Item


def read_worksheet(text: str, *, story: str = "", fallback_story: str = "") -> Sheet:
    """With a `story`, the text holds only questions. Otherwise it may hold stories, each above its own questions."""
    written = split_lines(text)
    lines = list(map(patterns.normalise, written))
    end, keys = split_off_keys(lines)
    blocks = group_lines(lines[:end])
    place = 0 if story else find_first_question(blocks)
    if place == len(blocks):
        return Sheet([], story or text)
    items: list[Item] = []
    notes: list[str] = []
    skipped: list[str] = []
    questions: str | None = "\n".join(written[blocks[place].first :]).strip()
    first_story = current = story or read_story(written, blocks[: place + 1], skipped) or fallback_story
    instruction, is_used = "", False
    while place < len(blocks):
        block, following = blocks[place], blocks[place + 1 : place + 3]
        if not story and items and starts_story([block, *following]):
            start, place = place, find_first_question(blocks, place + 1)
            if place == len(blocks):
                notes.append(f"No question follows the text that starts with {block.text[:40]!r}, so it is not used.")
                break
            current = read_story(written, blocks[start : place + 1], skipped) or current
            instruction, is_used, questions = "", False, None
            continue
        if block.is_heading or is_instruction(block, following):
            skipped.append(block.text)
            if not patterns.FURNITURE.fullmatch(block.text):
                instruction, is_used = f"{'' if is_used else instruction} {block.text}.".strip()[-1000:], False
        elif is_question(block) or len(blocks) == 1:
            items += read_block(block, current, instruction, notes)
            is_used = True
        else:
            skipped.append(block.text)
        place += 1
    if keys:
        apply_keys(items, keys, notes)
    return Sheet(items, first_story, notes, skipped, questions)
