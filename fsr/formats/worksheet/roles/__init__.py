"""Give every block its role, by the reading of the whole document that is the most consistent.

A reading is a path through a small grammar: stories, then questions with their options and keys, with headings
anywhere and lists of keys below. The modules beside this one each list the steps into some of the roles, and score how
well a block suits them after the steps before it. Runs of numbers and letters count most, wording and layout less.
A beam search finds the best path in linear time.

All scores share one scale: a line of a story is 0, the next label of a run is 3, and a line that fits nowhere is -3.5.
Only their sums over whole readings are compared, so a test of a layout is the way to tell whether a change is safe.
"""

from collections.abc import Iterator, Sequence

from fsr.formats.worksheet.blocks import Block
from fsr.formats.worksheet.kinds import Kind
from fsr.formats.worksheet.roles.keys import as_key, in_key_list
from fsr.formats.worksheet.roles.options import as_more_option, as_option
from fsr.formats.worksheet.roles.prose import BELOW_TITLE, NEW_STORY, as_aside, as_story
from fsr.formats.worksheet.roles.state import Role, State, Step
from fsr.formats.worksheet.roles.stems import as_more_stem, as_stem
from fsr.formats.worksheet.wording import PROBABLY

BEAM, MARGIN = 12, 10.0  # the readings kept after each block, and how far one may trail the best
# A question that goes on below a heading; and below one that opens a story, or with prose.
INTERRUPTED, BROKEN_OFF = -2, -6

Path = tuple[Role, "Path"] | None


def find_roles(blocks: Sequence[Block], *, has_story: bool) -> list[Role]:
    """With `has_story`, the story is elsewhere, so a line is sooner a question than prose."""
    beam: dict[State, tuple[float, Path]] = {State(has_story=has_story): (0, None)}
    for block in blocks:
        reached: dict[State, tuple[float, Path]] = {}
        for state, (total, path) in beam.items():
            for role, following, score in _steps(state, block):
                score += total + (NEW_STORY if has_story and role is Role.STORY and not state.number else 0)
                if following not in reached or score > reached[following][0]:
                    reached[following] = score, (role, path)
        ranked = sorted(reached.items(), key=lambda pair: -pair[1][0])[:BEAM]
        beam = {state: best for state, best in ranked if best[0] > ranked[0][1][0] - MARGIN}
    _, path = beam[max(beam, key=lambda state: beam[state][0] + state.debt)]
    roles = []
    while path:
        role, path = path
        roles.append(role)
    return roles[::-1]


def _steps(state: State, block: Block) -> Iterator[Step]:
    if block.events:
        yield from _as_ordering(state, block)
        return
    yield as_aside(state, block)
    if state.has_questions:
        yield from as_key(state, block)
        yield from in_key_list(state, block)
    if block.kind is Kind.KEY:
        return  # no model may read it
    yield from as_story(state, block)
    yield from as_stem(state, block)
    if state.within in (Role.STEM, Role.OPTION):
        cost = 0
        if state.opening is not None:
            cost = BROKEN_OFF if block.is_prose or state.opening > BELOW_TITLE else INTERRUPTED
        for steps in (as_option, as_more_option, as_more_stem):
            for role, following, score in steps(state, block):
                yield role, following._replace(opening=None), score + cost


def _as_ordering(state: State, block: Block) -> Iterator[Step]:
    """It is a question that has its options already, unless a list of keys repeats it."""
    is_open = state.within is Role.STEM and state.is_numbered and state.opening is None
    more = as_more_stem(state, block) if is_open and (state.asks < PROBABLY or not block.gap) else ()
    for role, following, score in (*as_stem(state, block), *more):
        yield role, following._replace(within=Role.KEY, debt=0), score
    if state.within is Role.KEY_LIST and state.counter:
        yield from in_key_list(state, block)
