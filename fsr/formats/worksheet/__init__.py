"""Worksheets as people write them: stories, then questions, with titles, instructions and keys among them.

A document's lines are cut into `blocks`, each with the evidence of its `labels`, `kinds` and `wording`. `roles` then
decides what every block is, for the whole document at once. `parts` groups them, and `assembly` builds the questions.
"""

from dataclasses import replace

from fsr import limits
from fsr.formats.documents.lines import Document
from fsr.formats.documents.plain import read_plain
from fsr.formats.sheet import Sheet
from fsr.formats.tagged import is_tagged, read_tagged
from fsr.formats.worksheet.assembly import assemble
from fsr.formats.worksheet.blocks import read_blocks
from fsr.formats.worksheet.key_list import turn_key_tables
from fsr.formats.worksheet.kinds import Kind
from fsr.formats.worksheet.lists import gather_lists
from fsr.formats.worksheet.parts import group_parts
from fsr.formats.worksheet.quiz_tools import translate
from fsr.formats.worksheet.roles import Role, find_roles


def read_worksheet(
    document: Document | str, *, story: str = "", fallback_story: str = "", is_limited: bool = False
) -> Sheet:
    """With a `story`, the document holds only questions. Otherwise it may hold stories, each above its questions.

    `fallback_story` serves those that it gives none for. With `is_limited`, the page's limit on lines applies.
    """
    document = read_plain(document) if isinstance(document, str) else document
    if is_tagged(document.text):
        return read_tagged(document.text, story or fallback_story)
    lines = list(gather_lists(list(turn_key_tables(translate(document.lines)))))
    blocks, left_out = read_blocks(lines, limits.MAX_WORKSHEET_LINES if is_limited else None)
    roles = find_roles(blocks, has_story=bool(story))
    if story and len(blocks) == 1 and blocks[0].kind is not Kind.KEY:
        roles = [Role.STEM]  # however it is worded
    sheet = assemble(group_parts(blocks, roles), story=story, fallback_story=fallback_story)
    return replace(sheet, notes=[*document.notes, *sheet.notes], skipped=[*left_out, *sheet.skipped])
