"""The steps into a question's options."""

from collections.abc import Iterator

from fsr.formats.worksheet.blocks import Block
from fsr.formats.worksheet.kinds import Kind
from fsr.formats.worksheet.labels import BOX, BULLET, NAMED, Label, follows
from fsr.formats.worksheet.roles.state import Role, State, Step
from fsr.formats.worksheet.wording import PLAINLY, PROBABLY, UNFINISHED

MOST_OPTIONS, MOST_UNLETTERED, MOST_BARE_WORDS = 12, 6, 16
# A little under IN_RUN, so that a run which could be either numbers questions or paragraphs.
LABELLED, DOUBTFUL, UNLETTERED = 2.6, 2, 1
SKIPPED_LABEL, OTHER_STYLE = -3, -1.5
ENDS_ALONE = -3  # a single option with no clear letter


def as_option(state: State, block: Block) -> Iterator[Step]:
    label, taken = block.label, state.options
    if _may_be_bare(state, block):
        bare = state._replace(
            within=Role.OPTION, options=(*taken, ""), option_style="", debt=0 if taken else ENDS_ALONE
        )
        is_set_apart = block.gap == 1
        yield Role.BARE_OPTION, bare, UNLETTERED - 2 * is_set_apart if taken else -0.4 - is_set_apart
    if label is None or label.style == NAMED or len(taken) == MOST_OPTIONS:
        return
    worth = _worth(state, block, label)
    added = state._replace(within=Role.OPTION, option_style=label.style, is_empty=not block.body)
    if taken and state.option_style and (fit := _fit(state, block, label)) is not None:
        yield Role.OPTION, added._replace(options=(*taken, label.name), debt=0), worth + fit
    if not taken or _follows_inner_list(state, label):
        first = added._replace(options=(label.name,), debt=0 if block.letter else ENDS_ALONE)
        yield Role.FIRST_OPTION, first, _first_score(state, label, worth)


def as_more_option(state: State, block: Block) -> Iterator[Step]:
    if state.within is not Role.OPTION:
        return
    is_hanging = block.is_indented and not (block.is_listed and (block.letter or block.number))
    if state.is_empty or block.continues or is_hanging:
        score = -block.gap
    elif block.gap:
        score = -4
    else:
        score = -3 if block.is_prose and not block.lines[0].is_wrapped else -1.2
    yield Role.MORE_OPTION, state._replace(is_empty=False), score


def _may_be_bare(state: State, block: Block) -> bool:
    """Whether it is one of a few short, plain lines below a clear question."""
    has_room = state.asks == PLAINLY and len(state.options) < MOST_UNLETTERED and not state.option_style
    if not has_room or block.is_listed or block.is_prose or block.lines[0].is_prominent or block.text[-1] == ",":
        return False
    return block.kind is Kind.TEXT and block.asks <= UNFINISHED and len(block.text.split()) <= MOST_BARE_WORDS


def _worth(state: State, block: Block, label: Label) -> float:
    """Stories have lists and speakers too, so all but lettered lists count only below what looks like a question."""
    if block.body.endswith("?") and (not label.is_letter or state.asks < PROBABLY):
        return DOUBTFUL if label.name.isupper() else -2  # sooner a question, or a part of one
    if label.is_letter and not label.style.endswith(":"):
        return LABELLED
    if not (state.is_numbered or (state.asks >= PROBABLY and not state.number)):
        return -0.5
    if label.style == BULLET:
        return UNLETTERED if len(state.options) < MOST_UNLETTERED - 1 else 0
    if label.style == "1":
        return UNLETTERED / 2
    is_like_question = label.is_number and (label.style == state.number_style or block.asks >= PROBABLY)
    return DOUBTFUL if is_like_question else LABELLED


def _first_score(state: State, label: Label, worth: float) -> float:
    """One label is no run yet, so it counts in full only below a numbered question."""
    score = worth if state.is_numbered and label.style != state.number_style else min(worth, worth / 2)
    if label.name and not label.is_first:
        score += SKIPPED_LABEL
    if state.is_empty:
        score += state.debt
    return score - bool(state.options) - label.is_bare


def _follows_inner_list(state: State, label: Label) -> bool:
    is_roman = state.options[0] in ("i", "I")
    return label.is_letter and not state.has_lettered_options and (is_roman or label.style != state.option_style)


def _fit(state: State, block: Block, label: Label) -> float | None:
    """How well a label continues the options' labels, if it can. In two columns they come as A, C, B, D."""
    if not label.name:
        return 0 if state.option_style in (BULLET, BOX) else None
    first = state.options[0]
    if label.name in state.options or not first or label.is_number != first.isdecimal():
        return None
    slips = (label.style != state.option_style) + (label.is_bare != (len(state.option_style) == 1))
    if any(follows(name, label.name) for name in state.options):
        return OTHER_STYLE * slips
    if slips or label.name < first or len(label.name) > 1:
        return None
    return 0 if block.is_beside else SKIPPED_LABEL
