"""The steps into a story, and into the titles, headings and instructions that stand anywhere."""

from collections.abc import Iterator

from fsr.formats.documents.lines import ends_sentence
from fsr.formats.unsupported import asks_to_match
from fsr.formats.worksheet.blocks import Block
from fsr.formats.worksheet.kinds import Kind
from fsr.formats.worksheet.labels import BULLET, LINE_STEP, NAMED, Label, follows, value_of
from fsr.formats.worksheet.roles.state import IN_RUN, Role, State, Step
from fsr.formats.worksheet.wording import PLAINLY, PROBABLY, UNFINISHED, options_named_in

FITS_NOWHERE = -3.5
NEW_STORY, BELOW_TITLE = -2.5, -1.5  # to start a story after the first
HANGING = -3  # and to start it indented, straight below a question
# What each kind of heading earns as one, and what it costs to start a story below it.
HEADINGS = {
    Kind.OPENER: (4, -0.5),
    Kind.HEADING: (2, BELOW_TITLE),
    Kind.KEY_HEADING: (2, BELOW_TITLE),
    Kind.EXERCISE: (2, -3.5),
}
LABELLED_HEADING = 2  # the most for one that might be an option or a question


def as_aside(state: State, block: Block) -> Step:
    """It closes nothing, so the part above it can still go on."""
    is_below_heading, step = state.opening is not None, block.number.name if block.number else ""
    if is_below_heading and state.step and follows(state.step, step) and block.asks < PLAINLY:
        return Role.ASIDE, state._replace(step=step), IN_RUN
    if block.label and block.label.style == BULLET:
        step = BULLET
        if is_below_heading and state.step == BULLET and block.kind is Kind.TEXT:
            return Role.ASIDE, state, 0.2
    score: float
    if block.kind in HEADINGS:
        score, opening = HEADINGS[block.kind]
        score = min(score, LABELLED_HEADING) if block.letter or block.number else score
    elif block.is_title:
        score, opening = _title_score(state, block), BELOW_TITLE
    elif is_below_heading and (_ends_heading(state, block) or block.is_indented):
        return Role.ASIDE, state, 0.2 if block.runs_on else -1
    else:
        is_page_number = block.text.isdecimal()
        return Role.ASIDE, state, 0.2 if is_page_number else FITS_NOWHERE
    opening = opening if state.opening is None else max(opening, state.opening)
    return Role.ASIDE, state._replace(opening=opening, exercise=_exercise(state, block), step=step), score


def _ends_heading(state: State, block: Block) -> bool:
    """The rest of an instruction wraps or ends its sentence, unlike verse in lower case where a story may start."""
    if state.opening is not None and state.opening < BELOW_TITLE:
        return block.runs_on
    return block.runs_on and not block.gap and (block.lines[0].is_wrapped or ends_sentence(block.text))


def _title_score(state: State, block: Block) -> float:
    if state.within is Role.ASIDE:
        return 0.5
    if state.is_in_story:
        return -2  # a subheading belongs to its story
    return 0.1 if block.gap or state.opening is not None else -0.9


def _exercise(state: State, block: Block) -> float:
    """Below "True or false" any sentence is a question. Below "Questions", any numbered one may be."""
    if not state.has_story:
        return 0
    is_set = state.opening is not None and state.exercise == PROBABLY  # by a heading just above
    sets = options_named_in(block.text) or asks_to_match(block.body)
    if is_set or (sets and block.kind in HEADINGS and not block.number):
        return PROBABLY
    return UNFINISHED if block.kind is Kind.EXERCISE else 0


def as_story(state: State, block: Block) -> Iterator[Step]:
    """Its label may be part of its text, or number a paragraph or line."""
    is_free = state.is_in_story or state.within is Role.ASIDE
    score = 0 if is_free else state.debt + (state.opening or NEW_STORY) + HANGING * block.is_indented
    story = state.begin(Role.STORY)._replace(counter=state.counter if state.within is Role.STORY else "")
    yield Role.STORY, story, score
    label = block.label
    if not label or not label.name or label.style == NAMED or block.kind is not Kind.TEXT or block.is_short_key:
        return
    if label.is_letter and not (block.is_prose and block.is_listed):
        return
    numbered = story._replace(counter=label.name)
    if story.counter and follows(story.counter, label.name):
        yield Role.STORY, numbered, score + IN_RUN
    elif label.name in ("1", "A"):
        yield Role.STORY, numbered, score + (-0.5 if state.is_in_story else IN_RUN / 2)
    elif _skips_ahead(story.counter, label):
        yield Role.STORY, numbered, score + 2


def _skips_ahead(counter: str, label: Label) -> bool:
    """Only every fifth line may be numbered, or only the paragraphs that questions name."""
    value = value_of(label.name)
    is_near = bool(counter) and 0 < value - value_of(counter) <= LINE_STEP
    return label.style == "1" and (is_near or value == LINE_STEP or label.is_apart)
