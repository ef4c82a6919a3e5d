"""How a frame of the question matches one of the story, and which of its roles the question asks for."""

from enum import IntEnum

from fsr.language.lexicon import Lexicon
from fsr.language.questions import find_question_word
from fsr.types import Analysis, Frame

# The parser often leaves these words out of a question's roles, and FrameNet names their roles alike in all frames.
_ROLES_OF_ADVERB = {
    "where": {"Place", "Location", "Goal"},
    "when": {"Time"},
    "why": {"Explanation", "Purpose", "Reason"},
}


class Match(IntEnum):
    NONE = 0
    RELATED_FRAME = 1  # one relation apart
    SAME_FRAME = 2
    SAME_WORD = 3


def match_frames(lexicon: Lexicon, asked: Frame, told: Frame) -> Match:
    """Two uses of one word match even where the parser gave them different frames."""
    if asked.lexical_unit == told.lexical_unit:
        return Match.SAME_WORD
    if asked.name == told.name:
        return Match.SAME_FRAME
    return Match.RELATED_FRAME if told.name in lexicon.links[asked.name] else Match.NONE


def find_asked_roles(question: Analysis, frame: Frame) -> set[str]:
    """The roles that hold the question word: Goods in "What did Ada buy?"."""
    if (index := find_question_word(question)) is None:
        return set()
    word = question.words[index]
    holding = {role.name for role in frame.roles if role.start <= word.start < role.end}
    return holding | _ROLES_OF_ADVERB.get(word.text.lower(), set())
