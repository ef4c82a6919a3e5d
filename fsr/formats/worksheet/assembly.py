"""Put a worksheet together from its parts: which story, instruction and key each question has."""

import re
from collections.abc import Sequence
from dataclasses import replace

from fsr.formats.documents.lines import ends_sentence
from fsr.formats.sheet import Sheet
from fsr.formats.tasks import without_added_task
from fsr.formats.worksheet import wording
from fsr.formats.worksheet.blocks import Block
from fsr.formats.worksheet.checks import check_numbers, check_subject
from fsr.formats.worksheet.habits import with_own_passages, with_written_answers
from fsr.formats.worksheet.key_list import apply_keys
from fsr.formats.worksheet.kinds import Kind, is_instruction, speaks_of_test
from fsr.formats.worksheet.parts import Part
from fsr.formats.worksheet.questions import PART, Draft, read_question, sets_own_task
from fsr.formats.worksheet.roles import Role
from fsr.formats.worksheet.stories import Story, Use, content_words, read_story, use_of
from fsr.types import Item

LONGEST_INSTRUCTION = 1_000
MOST_PAIRED = 4  # passages above one set of questions
_PASSAGE = re.compile(r"\b(?:passage|story|text|selection) (\d{1,3}|[A-J]|[IVX]{1,4})\b", re.IGNORECASE)
_GOES_ON = re.compile(r"\bnow read\b|\b(?:next|second|another) (?:story|passage|text|article|poem)\b", re.IGNORECASE)


def assemble(parts: Sequence[Part], *, story: str, fallback_story: str) -> Sheet:
    assembly = _Assembly(story, fallback_story)
    for part in parts:
        assembly.add(part)
    is_worksheet = story or any(part.is_below(kind) for part in parts for kind in (Kind.OPENER, Kind.EXERCISE))
    sheet = assembly.finish()
    return replace(
        sheet, notes=[*sheet.notes, *check_numbers(sheet.items), *(() if is_worksheet else check_subject(sheet.items))]
    )


class _Assembly:
    def __init__(self, story: str, fallback_story: str) -> None:
        self._is_given, self._fallback = bool(story), fallback_story
        self._story, self._first_story = Story(story), story
        self._is_asked_about = self._is_below_part_a = False
        self._instruction = self._lead_in = self._last_number = ""
        self._items: list[Item] = []
        self._keyed = 0  # how many items stand above the last list of keys
        self._repeatable: dict[tuple[str | None, str], int] = {}  # a teacher's copy gives these again, with keys
        self._notes: list[str] = []
        self._skipped: list[str] = []

    def add(self, part: Part) -> None:
        self._skipped += [block.text for block in [*part.above, *part.inside]]
        if part.headings:
            self._instruction = ". ".join(block.body.rstrip(".") for block in part.headings)[-LONGEST_INSTRUCTION:]
        if part.role is Role.KEY_LIST or part.is_below(Kind.KEY_HEADING):
            places = range(len(self._repeatable), len(self._items))
            self._repeatable |= {_as_printed(self._items[at]): at for at in places}
        if part.role is Role.STORY:
            self._add_prose(part)
        elif part.role is Role.STEM:
            self._add_question(part)
        elif part.role is Role.KEY_LIST:
            self._items[self._keyed :] = apply_keys(self._items[self._keyed :], part.blocks, self._notes, self._skipped)
            is_only_heading = len(part.blocks) == 1 and ":" not in part.blocks[0].text[:-1]
            self._keyed = self._keyed if is_only_heading else len(self._items)

    def finish(self) -> Sheet:
        if self._items and self._story.text and not self._is_asked_about:
            self._notes.append(f"No question follows the text that starts with {self._story.text[:40]!r}.")
            self._leave_out(self._story)
        return Sheet(
            with_own_passages(with_written_answers(self._items, self._notes)),
            self._first_story or self._fallback,
            self._notes,
            self._skipped,
        )

    def _leave_out(self, prose: Story) -> None:
        self._skipped += filter(None, map(str.strip, prose.text.split("\n")))

    def _add_prose(self, part: Part) -> None:
        blocks, leads_question = part.blocks, part.following is not None and part.following.role is Role.STEM
        while leads_question and len(blocks) > 1 and _heads_questions(blocks[-2], blocks[-1]):
            self._skipped.append(blocks.pop().text)
        prose, use = read_story(blocks, _passage_name(part)), Use.STORY
        if self._story.text and (self._is_given or self._is_asked_about or part.is_below(Kind.EXERCISE)):
            is_announced = part.is_below(Kind.OPENER) or any(block.is_title for block in part.above)
            use = use_of(prose, self._story, part.asked, is_announced=is_announced)
        if use is Use.STORY and not self._is_given:
            self._story = prose if self._is_asked_about else self._story.followed_by(prose)
            if not self._items:
                self._leave_out_front_matter(part)
            self._first_story = self._first_story if self._items else self._story.text
            self._is_asked_about, self._instruction = False, ""
        elif use is not Use.INSTRUCTION and leads_question:
            self._lead_in = prose.text
        else:
            self._leave_out(prose)
            self._instruction = prose.text[-LONGEST_INSTRUCTION:]

    def _leave_out_front_matter(self, part: Part) -> None:
        if not _is_cover(part):
            if not _is_passed_over(part):
                return
            self._notes.append(f"No question seems to be about {self._story.text[:40]!r}, so that text is left out.")
        self._leave_out(self._story)
        self._story = Story()

    def _add_question(self, part: Part) -> None:
        if not self._is_given and any(wording.is_byline(block.text) for block in part.above):
            self._story = Story()  # the passage is named, but not printed
        draft = Draft(self._number(part), stem=[self._lead_in])
        for role, block in part.content:
            draft.add(role, block)
        if _only_leads_parts(part):
            self._instruction = " ".join(draft.stem).strip()
            self._skipped.append(f"{draft.number}. {self._instruction}")
            return
        if draft.ranks or (sets_own_task(draft) and not draft.options):
            self._instruction = ""  # it ends with its exercise
        draft.instruction = ". ".join(
            [*(each.text for each in part.inside if each.kind is Kind.EXERCISE), self._instruction]
        )
        names = _part_names(part)
        draft.is_part_b, self._is_below_part_a = self._is_below_part_a and "B" in names, "A" in names
        self._lead_in, self._is_asked_about = "", True
        story = self._story if self._story.text else Story(self._fallback)
        for item in read_question(draft, self._notes):
            if (place := self._repeatable.get(_as_printed(item))) is None:
                self._items.append(replace(item, story=story.text, labels=story.labels))
            elif item.key_text:
                self._items[place] = replace(item, story=self._items[place].story, labels=self._items[place].labels)

    def _number(self, part: Part) -> str | None:
        """A part of a question has that question's number, and its own letter."""
        role, block = part.content[0]
        if role is Role.LOST_STEM:
            return None
        if block.number and (block.is_listed or not block.body[:1].islower()):
            self._last_number = block.number.name
            number, openings = block.number.name or None, [each.body for each in part.blocks[:2] if each.body][:1]
        elif block.letter:
            return self._last_number + block.letter.name
        else:
            number, openings = None, [each.text for each in [block, *part.above[-1:]]]
        letters = (found[1].lower() for text in openings if (found := PART.match(text)))
        return next((self._last_number + letter for letter in letters if self._last_number), number)


def _as_printed(item: Item) -> tuple[str | None, str]:
    return item.number, without_added_task(item.question.text)


def _part_names(part: Part) -> set[str]:
    """The letter in a question's "Part A" or "Part B". Above a numbered question, that heads a section instead."""
    above = [] if part.blocks[0].number else part.above[-1:]
    return {found[1] for block in [*above, *part.blocks, *part.inside] if (found := PART.match(block.body))}


def _only_leads_parts(part: Part) -> bool:
    """As "3. Look at paragraph 2." does, above the questions a) and b)."""
    first, following = part.blocks[0], part.following
    is_bare = first.asks < wording.PROBABLY and all(role in (Role.STEM, Role.MORE_STEM) for role, _ in part.content)
    return bool(first.number and is_bare and following and following.role is Role.STEM and following.blocks[0].letter)


def _heads_questions(above: Block, block: Block) -> bool:
    """Whether a story's last block is a heading for what follows, and not, say, the name that signs a letter."""
    is_apart = block.gap == 1 or above.is_prose or wording.is_title_case(block.text)
    is_heading = block.lines[0].is_prominent or (is_apart and ends_sentence(above.text))
    return block.is_title and is_heading and not block.text.endswith(("!", "?"))


def _passage_name(part: Part) -> str:
    """The number or letter in a heading such as "Passage 2"."""
    names = (_PASSAGE.search(block.text) for block in part.headings if not is_instruction(block.text))
    return next((found[1] for found in names if found), "")


def _is_passed_over(part: Part) -> bool:
    """Whether unannounced prose gives the questions next to no words, unlike a longer story on later pages."""
    above_next = part.following.above if part.following else []
    page = part.blocks[0].lines[0].page
    is_announced = any(each.kind is Kind.OPENER and each.lines[0].page == page for each in part.above)
    if is_announced or not _ends_page(part) or any(_GOES_ON.search(each.text) for each in above_next):
        return False
    own, later, last = _words_of(part), set[str](), part
    for _ in range(MOST_PAIRED):
        if last.following is None or last.following.role is not Role.STORY:
            break
        last = last.following
        later |= _words_of(last)
    hits = len(last.asked & (own - later))
    return len(own) < len(later) and 10 * hits < len(last.asked & (later - own))


def _ends_page(part: Part) -> bool:
    below = part.following.blocks if part.following else []
    return bool(below) and part.blocks[-1].lines[-1].page < below[0].lines[0].page


def _words_of(part: Part) -> set[str]:
    return content_words(" ".join(block.text for block in part.blocks))


def _is_cover(part: Part) -> bool:
    """Whether prose is a booklet's front matter: it stands above passage 1, or speaks of the test above a story."""
    following = part.following
    if following is None or following.role is not Role.STORY or not following.is_below(Kind.OPENER):
        return False
    is_earlier = _ends_page(part)
    if is_earlier and _passage_name(following) in ("1", "A"):
        return True
    return sum(speaks_of_test(block.text) for block in part.blocks) * (4 if is_earlier else 2) >= len(part.blocks)
