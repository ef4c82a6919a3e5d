"""The roles, and what a reading of a document remembers from one block to the next."""

from enum import Enum, auto
from typing import NamedTuple

from fsr.formats.worksheet.wording import UNFINISHED

IN_RUN = 3.0  # the score of a label that is the next of its run


class Role(Enum):
    ASIDE = auto()  # a title, heading or instruction
    STORY = auto()
    STEM = auto()
    MORE_STEM = auto()  # after options, it shows that they were a list inside the stem
    FIRST_OPTION = auto()  # and so does this
    OPTION = auto()
    BARE_OPTION = auto()  # with no label
    MORE_OPTION = auto()
    LOST_STEM = auto()  # a first option with no question above it
    KEY = auto()
    REMARK = auto()  # on a question or its key
    KEY_LIST = auto()


class State(NamedTuple):
    """All that a reading's next step depends on."""

    within: Role = Role.ASIDE  # the part that is open: STORY, STEM, OPTION, KEY, KEY_LIST, or none yet
    has_story: bool = False
    has_questions: bool = False
    number: str = ""  # of the last numbered question
    number_style: str = ""
    is_numbered: bool = False  # the open question
    asks: float = 0  # how plainly its stem does
    options: tuple[str, ...] = ()  # their labels
    option_style: str = ""
    is_empty: bool = False  # the open part is only a label so far
    debt: float = 0  # what it costs if the open part ends here
    counter: str = ""  # the last number in the story, or in the list of keys
    step: str = ""  # the last number or bullet in a list of instructions
    exercise: float = 0  # how plainly the instruction above makes a question of any sentence
    opening: float | None = None  # straight below headings: what it costs to start a story

    def begin(self, part: Role) -> "State":
        """A new part, which knows of the earlier ones only that they exist, and how their questions are numbered."""
        has_story, has_questions = self.has_story or part is Role.STORY, self.has_questions or part is not Role.STORY
        return State(part, has_story, has_questions, self.number, self.number_style)

    @property
    def is_in_story(self) -> bool:
        return self.within is Role.STORY and self.opening is None

    @property
    def has_lettered_options(self) -> bool:
        return bool(self.options) and self.options[0] in ("A", "E", "F", "a", "e", "f")


Step = tuple[Role, State, float]  # a block's role, the state after it, and its score


def earned(asks: float) -> float:
    """The score for asking. Wording that merely leaves a sentence open earns none."""
    return asks if asks > UNFINISHED else 0
