"""From a block to the questions that it asks."""

import re
from dataclasses import replace

from fsr.english import TRUE_OR_FALSE, YES_OR_NO, implied_options
from fsr.errors import InputError
from fsr.formats.keys import find_key, names_several
from fsr.formats.worksheet import lines as patterns
from fsr.formats.worksheet.blocks import Block
from fsr.formats.worksheet.lines import Lettered, ends_question
from fsr.types import Item, Question

_OPENS = r"(?:^|[.?!:]\s+)"
SEVERAL_ANSWERS = "Questions with several right answers are not supported."
_IN_ORDER = r"(?:put|place|arrange|write|list)\b[^.?]*\bin (?:the )?(?:\w+ )?order\b"
_TICK = r"\b(?:tick|check|choose|select|circle|mark|pick)"
_UNSUPPORTED = {
    rf"{_OPENS}(?:match(?:ing)?\b|draw (?:a )?lines?\b)": "Matching exercises are not supported.",
    rf"{_OPENS}(?:{_IN_ORDER}|(?:number|order|sequence) (?:the|these)\b)": "Ordering exercises are not supported.",
    rf"{_TICK} (?:the )?(?:two|three|[23]|all)\b(?! of the above)": SEVERAL_ANSWERS,
}
_PAIRS = {
    r"t(?:rue)?(?: ?/ ?| or |\s+)f(?:alse)?": TRUE_OR_FALSE,
    r"y(?:es)?(?: ?/ ?| or |\s+)no?": YES_OR_NO,
}


def unsupported(text: str) -> str | None:
    return next((why for kind, why in _UNSUPPORTED.items() if re.search(kind, text, re.IGNORECASE)), None)


def pair_named_in(instruction: str) -> tuple[str, ...]:
    """The two options that an instruction gives to every question below it."""
    if re.search(r"\bt(?:rue)?\b.*\bf(?:alse)?\b", instruction, re.IGNORECASE):
        return TRUE_OR_FALSE
    return YES_OR_NO if re.search(r"\byes\b.*\bno\b", instruction, re.IGNORECASE) else ()


def read_block(block: Block, story: str, instruction: str, notes: list[str]) -> list[Item]:
    """`instruction` is the one that the block stands under."""
    stem, options = _split_bare_options(block)
    if (
        len(options) > 1
        and all(each.letter and ends_question(each.text) for each in options)
        and not ends_question(stem)
    ):
        return [
            Item(story, Question(_tidy(each.text)), number=f"{block.number or ''}{each.letter}") for each in options
        ]
    options = sorted(options, key=lambda each: each.letter.lower().rjust(2))
    starred = [index for index, each in enumerate(options) if each.is_starred or patterns.STARRED.search(each.text)]
    texts = tuple(_squeeze(patterns.STARRED.sub("", each.text)) for each in options)
    letters = tuple(each.letter for each in options) if all(each.letter for each in options) else ()
    stem = _tidy(stem)
    if not options:
        stem, texts = _split_pair(stem, instruction)
    item = Item(story, Question(stem, texts), number=block.number or None, letters=letters)
    problem = unsupported(stem) or unsupported(instruction)
    if problem and (options or problem != SEVERAL_ANSWERS):
        return [replace(item, problem=problem)]
    if 1 < len(starred) < len(options):
        return [replace(item, problem=SEVERAL_ANSWERS)]
    item = replace(item, key=starred[0]) if len(starred) == 1 else item
    return [with_key(item, block.key, notes) if block.key else item]


def with_key(item: Item, answer: str, notes: list[str]) -> Item:
    if not item.question.options:
        says_none = re.fullmatch(r"\(?(?:no answer|not stated|unanswerable)\)?\.?", answer, re.IGNORECASE)
        return replace(item, answers=() if says_none else (answer,))
    try:
        return replace(item, key=find_key(answer, item.question.options, item.letters))
    except InputError as error:
        if names_several(answer):
            return replace(item, problem=item.problem or SEVERAL_ANSWERS)
        if not item.problem:
            notes.append(f"Question {item.number or repr(item.question.text)} is left without a key. {error}")
        return item


def _split_bare_options(block: Block) -> tuple[str, list[Lettered]]:
    """Two or more lines below a question are its options, even with no letter or bullet."""
    asked = next((index for index, line in enumerate(block.stem) if ends_question(line)), len(block.stem))
    below = block.stem[asked + 1 :]
    if block.options or len(below) < 2 or patterns.TELLING.match(below[0]) or any(map(ends_question, below)):
        return block.text, block.options
    return " ".join(block.stem[: asked + 1]), [Lettered("", line, False) for line in below]


def _split_pair(stem: str, instruction: str) -> tuple[str, tuple[str, ...]]:
    """Options that stand in the stem as "T / F" or "(yes or no)", or that its instruction or wording implies."""
    for pattern, pair in _PAIRS.items():
        found = re.search(rf"^{pattern}\s*[:?.\-]?\s+|(?<=[\s.?])\(?{pattern}\)?[?.]?$", stem, re.IGNORECASE)
        if found and (rest := (stem[: found.start()] + stem[found.end() :]).strip()):
            return rest, pair
    is_open = re.match(r"(?:wh\w+|how)\b.*\?$", stem, re.IGNORECASE) or patterns.BLANK.search(stem)
    return stem, () if is_open else pair_named_in(instruction) or implied_options(stem)


def _tidy(stem: str) -> str:
    """Without its marks, or the line left for an answer."""
    stem = re.sub(r"(?<=[?.!]) ?_{2,}[_ ]*$|(?<=\?) ?\.{3,}$", "", patterns.MARKS.sub("", _squeeze(stem)))
    return patterns.BLANK.sub("_____", patterns.MARKS.sub("", stem)).strip()


def _squeeze(text: str) -> str:
    return " ".join(text.split())
