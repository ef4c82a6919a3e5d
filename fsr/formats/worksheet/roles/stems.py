"""The steps that start a question, and that add to its stem."""

from collections.abc import Iterator

from fsr.formats.worksheet.blocks import Block
from fsr.formats.worksheet.kinds import Kind
from fsr.formats.worksheet.labels import NAMED, Label, follows, value_of
from fsr.formats.worksheet.roles.state import IN_RUN, Role, State, Step, earned
from fsr.formats.worksheet.wording import PROBABLY, UNFINISHED, opens_question

BEFORE_ANY_STORY, BELOW_KEY_LIST = -2, -1
UNNUMBERED, AMONG_NUMBERED = -2, -2.5
LETTERED = -1.5  # a part of a question
LOST_STEM = -4
# A question that ends with no text; with no options and nothing asked; or with a list in its stem and no options.
ENDS_EMPTY, ENDS_UNASKED, ENDS_AFTER_LIST = -4, -1.5, -5


def as_stem(state: State, block: Block) -> Iterator[Step]:
    score = state.debt
    if not (state.has_story or state.has_questions):
        score += BEFORE_ANY_STORY
    if state.within is Role.KEY_LIST:
        score += BELOW_KEY_LIST
    stem, asks = state.begin(Role.STEM)._replace(exercise=state.exercise), _asks(state, block)
    if label := block.number:
        numbered = stem._replace(number=label.name, number_style=label.style, is_numbered=True)
        yield _open(numbered, block, asks, score + _label_score(state, block, label) + _run_score(state, label))
    if label := block.letter:
        if asks >= PROBABLY:
            yield _open(stem._replace(is_numbered=state.is_numbered), block, asks, score + LETTERED)
        if label.name in ("A", "a", "F") and state.within is not Role.STEM:
            lost = stem._replace(within=Role.OPTION, options=(label.name,), option_style=label.style, debt=-IN_RUN)
            yield Role.LOST_STEM, lost, score + LOST_STEM
    elif not block.number or block.number.is_bare:
        yield _open(stem, block, asks, score + _unnumbered_score(state, block, asks))


def _open(state: State, block: Block, asks: float, score: float) -> Step:
    debt = ENDS_EMPTY if not block.body else 0 if asks else ENDS_UNASKED
    return Role.STEM, state._replace(asks=asks, is_empty=not block.body, debt=debt), score + earned(asks)


def _asks(state: State, block: Block) -> float:
    """A plain sentence is a question too, below an instruction that says so or in a row of questions."""
    if block.kind is not Kind.TEXT:
        return min(block.asks, PROBABLY)
    if block.is_prose:
        return block.asks
    if label := block.number:
        is_in_row = label.style == state.number_style and not label.is_bare and block.body.endswith(".")
    else:
        is_in_row = state.within is Role.STEM and not (state.is_numbered or block.gap) and state.asks >= PROBABLY
    exercise = state.exercise if label or state.exercise == PROBABLY else 0
    return max(block.asks, exercise, UNFINISHED if is_in_row else 0)


def _unnumbered_score(state: State, block: Block, asks: float) -> float:
    score = UNNUMBERED + (AMONG_NUMBERED if state.number else 0)
    if block.runs_on and not opens_question(block.body):
        score -= 1
    if block.is_prose and not asks:
        score -= 1.5
    if state.is_in_story and not block.gap:
        score -= 0.4
    return score


def _label_score(state: State, block: Block, label: Label) -> float:
    """How surely a number is a label, and not a word that a line happens to start with."""
    if label.style == NAMED:
        return 2
    if label.is_bare:
        return -0.5 - 2 * block.body[:1].islower() - 2.5 * (block.runs_on and not label.is_apart)
    is_expected = value_of(label.name) == 1 or follows(state.number, label.name)
    return -IN_RUN if block.runs_on and not is_expected else 0


def _run_score(state: State, label: Label) -> float:
    """How well a number continues the questions' numbers."""
    value, last = value_of(label.name), value_of(state.number)
    is_alike, is_fresh = label.style == state.number_style, state.opening is not None or state.within is Role.STORY
    if not state.number:
        if value == 1:  # any earlier question is then sooner a heading, or part of the story
            return -1 if state.has_questions else IN_RUN / 2
        is_paragraph = state.within is Role.STORY and state.counter and follows(state.counter, label.name)
        return -1 if is_paragraph else 0.5
    if follows(state.number, label.name):
        return IN_RUN if is_alike else 1
    if value == 1:
        return 1 if is_fresh else -2
    if value < last:
        return -2
    return 0 if is_alike and (is_fresh or value - last <= 3) else -4  # some are left out


def as_more_stem(state: State, block: Block) -> Iterator[Step]:
    """It may follow a list of anything but letters, as "Which is true?" follows statements I to III."""
    is_after_list = state.within is Role.OPTION
    if is_after_list and (state.has_lettered_options or not state.option_style):
        return
    asks = max(state.asks, block.asks)
    debt = ENDS_AFTER_LIST if is_after_list or state.debt == ENDS_AFTER_LIST else 0 if asks else ENDS_UNASKED
    more = state._replace(within=Role.STEM, asks=asks, options=(), option_style="", is_empty=False, debt=debt)
    yield Role.MORE_STEM, more, _joining_score(state, block) - is_after_list + earned(asks) - earned(state.asks)


def _joining_score(state: State, block: Block) -> float:
    is_quoted = block.text.startswith((*"\"'\u201c\u2018",)) and not block.is_prose
    adds_task = block.asks and not block.is_prose and not opens_question(block.text)
    if state.is_empty or block.continues or (block.is_indented and state.is_numbered and not block.label):
        score = -0.1 - 0.2 * block.gap
    elif state.asks < PROBABLY or adds_task:
        score = -0.3 - 0.7 * block.gap
    else:
        score = -1.2 - (1 if is_quoted else 3) * block.gap
    if state.asks and not (state.is_numbered or block.runs_on or is_quoted):
        score -= 2  # questions with no numbers stand one to a line
    if block.label and block.is_listed and block.body.endswith("?") and (block.label.name or not state.is_numbered):
        score -= IN_RUN  # a question of its own
    return score
