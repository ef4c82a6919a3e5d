"""Blocks with roles, grouped into a worksheet's parts: runs of prose, questions and lists of keys."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from fsr.formats.worksheet.blocks import Block
from fsr.formats.worksheet.kinds import Kind
from fsr.formats.worksheet.roles import Role
from fsr.formats.worksheet.stories import content_words
from fsr.formats.worksheet.wording import PLAINLY


@dataclass
class Part:
    role: Role  # STORY, STEM or KEY_LIST; ASIDE for the last part, which is only what stands below the others
    above: list[Block]  # titles, instructions and stray lines
    content: list[tuple[Role, Block]] = field(default_factory=list)
    inside: list[Block] = field(default_factory=list)  # instructions and remarks
    following: "Part | None" = None
    asked: set[str] = field(default_factory=set)  # of prose: the words of the questions straight below it

    @property
    def blocks(self) -> list[Block]:
        return [block for _, block in self.content]

    @property
    def headings(self) -> list[Block]:
        return list(filter(_is_heading, self.above))

    def is_below(self, kind: Kind) -> bool:
        return any(block.kind is kind for block in self.above)


def group_parts(blocks: Sequence[Block], roles: Sequence[Role]) -> list[Part]:
    parts: list[Part] = []
    asides: list[Block] = []
    for block, role, below in zip(blocks, roles, [*blocks[1:], None], strict=False):
        if role is Role.ASIDE and not asides and _closes_question(parts, block, below):
            parts[-1].inside.append(block)
            continue
        if role is Role.ASIDE:
            asides.append(block)
            continue
        goes_on = bool(parts) and parts[-1].role is role and not (role is Role.STORY and any(map(_is_heading, asides)))
        if role in (Role.STEM, Role.LOST_STEM):
            parts.append(Part(Role.STEM, asides))
        elif role in (Role.STORY, Role.KEY_LIST) and not goes_on:
            parts.append(Part(role, asides))
        else:
            parts[-1].inside += asides
        if role is Role.REMARK:
            parts[-1].inside.append(block)
        else:
            parts[-1].content.append((role, block))
        asides = []
    parts.append(Part(Role.ASIDE, asides))
    _link(parts)
    return parts


def _closes_question(parts: Sequence[Part], block: Block, below: Block | None) -> bool:
    """Whether a task such as "Choose two." stands nearer to the options above it than to what follows."""
    is_task = block.kind is Kind.EXERCISE and block.asks == PLAINLY and not block.text.endswith("?")
    is_below_option = bool(parts) and parts[-1].content[-1][0] in (Role.OPTION, Role.BARE_OPTION)
    return is_task and is_below_option and (below is None or below.gap > block.gap or block.text.startswith("("))


def _link(parts: Sequence[Part]) -> None:
    following, asked = None, set[str]()
    for part in reversed(parts):
        part.following, following = following, part
        if part.role is Role.STEM:
            asked |= content_words(" ".join(block.body for block in part.blocks))
        elif part.role is Role.STORY:
            part.asked, asked = asked, set()


def _is_heading(block: Block) -> bool:
    return block.kind is not Kind.TEXT or block.is_title
