"""The steps into keys: one below its question, or a list of them."""

from collections.abc import Iterator

from fsr.formats.worksheet.blocks import Block
from fsr.formats.worksheet.kinds import Kind
from fsr.formats.worksheet.labels import follows, value_of
from fsr.formats.worksheet.roles.state import Role, State, Step, earned
from fsr.formats.worksheet.wording import PLAINLY, PROBABLY

NAMED_KEY, NAMED_REMARK = 4, 3  # for a line that says what it is
ENTRY = 5.2  # more than the same line earns as "Question 2"
ENDS_EMPTY = -3  # a heading with no key below it
# A list with no heading that names it, where a gap or title sets it apart, and where nothing does.
UNHEADED, UNMARKED = -3, -6


def as_key(state: State, block: Block) -> Iterator[Step]:
    if state.within not in (Role.STEM, Role.OPTION, Role.KEY):
        return
    keyed = state._replace(within=Role.KEY, options=(), option_style="", is_empty=False, debt=0, opening=None)
    if block.kind is Kind.KEY:
        yield Role.KEY, keyed._replace(is_empty=block.text.endswith(":")), NAMED_KEY
    elif block.kind is Kind.KEY_HEADING and block.text.endswith(":"):
        yield Role.KEY, keyed._replace(is_empty=True, debt=ENDS_EMPTY), NAMED_KEY
    elif block.kind is Kind.REMARK:
        yield Role.REMARK, keyed if state.within is Role.KEY else state, NAMED_REMARK
    elif state.within is Role.STEM and state.opening is None and state.asks >= PROBABLY and _is_filled_in(block):
        yield Role.KEY, keyed, 0.3
    elif state.within is Role.KEY and state.opening is None and not block.number:
        is_close, is_row = block.gap < 1, "\t" in block.body
        if (state.is_empty and is_close) or (block.runs_on and not is_row):
            yield Role.KEY, keyed, 0.5 - earned(block.asks)
        elif is_close and not block.asks:
            yield Role.REMARK, keyed, 0 if block.label or is_row else -3 if block.is_prose and block.gap else -1


def _is_filled_in(block: Block) -> bool:
    """A teacher's copy has its answers in colour or underlined. A bold line is sooner a heading."""
    line = block.lines[0]
    return line.is_stressed and not (line.is_prominent or block.is_listed or block.asks) and block.kind is Kind.TEXT


def in_key_list(state: State, block: Block) -> Iterator[Step]:
    listed, is_open = state.begin(Role.KEY_LIST), state.within is Role.KEY_LIST
    if block.kind is Kind.KEY_HEADING:
        has_entries = ":" in block.text[:-1]
        yield (
            Role.KEY_LIST,
            listed._replace(debt=0 if has_entries else ENDS_EMPTY),
            NAMED_KEY + (0 if is_open else state.debt),
        )
    elif not is_open:
        is_apart = state.opening is not None or (block.gap == 1 and state.within is not Role.STORY)
        if block.is_short_key and (is_apart or value_of(block.text[:2]) == 1):
            yield Role.KEY_LIST, listed._replace(counter="1"), state.debt + ENTRY + (UNHEADED if is_apart else UNMARKED)
    elif block.is_short_key or (block.number and _is_entry(state, block, block.number.name)):
        entry = listed._replace(counter=block.number.name if block.number else state.counter)
        yield Role.KEY_LIST, entry, ENTRY + earned(block.asks)  # it may show its marks, as a question does
    elif block.number:
        yield Role.KEY_LIST, state._replace(opening=None), 1
    else:
        yield Role.KEY_LIST, state._replace(opening=None, debt=0), _unnumbered_score(block)


def _is_entry(state: State, block: Block, number: str) -> bool:
    """Whether a numbered line is neither the next question, nor a paragraph of the next story."""
    is_question = block.body.endswith(("?", "_", "_.")) or (block.asks >= PROBABLY and follows(state.number, number))
    is_paragraph = block.is_prose and block.body[1].isalpha() and value_of(number) < value_of(state.counter)
    return not (is_question or is_paragraph)


def _unnumbered_score(block: Block) -> float:
    if "\t" in block.text:
        return 2  # a table's row
    is_other = block.asks == PLAINLY or (block.is_prose and block.gap) or (block.label and not block.runs_on)
    return -2.8 if is_other and len(block.text) > 2 else 0
