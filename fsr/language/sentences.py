"""Where sentences start, from punctuation and line breaks alone. Trees and passages both keep to these boundaries."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from fsr.layout import BLANK_LINE, LINE

# A longer sentence is cut, since a word lists all of its ancestors and a role is sought among all spans.
MAX_SENTENCE_WORDS = 100
LONGEST_VERSE, SHORTEST_STANZA = 70, 3  # characters in a line, and lines

WORD = re.compile(r"\w+|[^\w\s]")  # close to spaCy's words, at a fraction of the cost
_STOP_WITHIN = re.compile(r"[a-z]{2}[.!?] ")
_STOPS, _PAUSES = frozenset(".!?…"), frozenset(",;:")
_CLOSERS, _EITHER_END = frozenset("\u201d\u2019\u00bb\u203a)]"), frozenset("\"'*_")
_TITLE = re.compile(r"Mr|Mrs|Ms|Mx|Dr|Prof|Mt|Capt|Gen|Col|Lt|Sgt|Rev|Fig|vs?|cf|ca")
_ABBREVIATION = re.compile(
    r"[^\W\d_]|St|Jr|Sr|No|Co|Inc|Ltd|Ave|Rd|al|approx|ft|lbs?|oz|pp|Jan|Feb|Aug|Sept?|Oct|Nov|Dec"
)
# Capitalised only at the start of a sentence or a line of verse.
_OPENER = re.compile(
    r"The|An?|And|But|Or|So|Then|He|She|It|We|They|You|His|Her|Its|My|Our|Their|There|This|That|These|In|On|At|To|Of|For"
    r"|With|As|If|When|While|Where|What|Who|Why|How|Which|After|However"
)
# The rest of a sentence that says who spoke: up to four words, a verb of speaking, and no quotation of its own.
_SPEECH_TAG = re.compile(
    r"(?!Nobody|No one)(?:[\w'\u2019-]{1,30}\.?\s{1,3}){1,4}"
    r"(?:sa(?:id|ys)|(?:cr|repl)ie[ds]|thought|sang|told|begged|sobbed|snapped"
    r"|(?:ask|answer|shout|call|yell|scream|exclaim|whisper|murmur|mutter|wonder|add|groan|moan|sigh|gasp|laugh|roar|growl"
    r"|cheer|shriek|squeal|demand|warn|insist|repeat|plead|wail|explain|order|bark|hiss)(?:ed|s)"
    r"|(?:inquir|declar|announc|grumbl|mumbl|giggl|chuckl|agre|continu)e[ds])\b"
    r"(?![^.!?\"\u201c]{0,40}[,:]\s{0,3}[\"\u201c\u00ab])"
)


def find_sentence_starts(text: str) -> list[int]:
    """The offset of each sentence's first character. A line of verse counts as a sentence."""
    words = list(WORD.finditer(text))
    offsets = [word.start() for word in words]
    firsts = {0, *_after_stops(text, words), *(bisect_left(offsets, start) for start in _from_layout(text))}
    bounds = sorted(firsts | {len(words)})
    return [offsets[first] for start, end in pairwise(bounds) for first in _cut_short(words, start, end)]


def is_punctuated(sentence: str) -> bool:
    """Whether it ends as a sentence should."""
    return sentence.rstrip().rstrip("".join(_CLOSERS | _EITHER_END) + " ")[-1:] in _STOPS


def _after_stops(text: str, words: Sequence[re.Match[str]]) -> Iterator[int]:
    """The words that follow a sentence's last full stop, question mark or exclamation mark, and its closing quotes."""
    stop = None
    for index, word in enumerate(words):
        is_attached = index > 0 and words[index - 1].end() == word.start()
        if word[0] in _STOPS:
            stop = index
        elif stop is not None and word[0] not in _CLOSERS and not (is_attached and word[0] in _EITHER_END):
            if not is_attached and _ends_sentence(text, words, stop, index):
                yield index
            stop = None


def _ends_sentence(text: str, words: Sequence[re.Match[str]], stop: int, following: int) -> bool:
    before, after = words[stop - 1][0] if stop else "", words[following][0]
    if after in _PAUSES:
        return False
    if following > stop + 1:  # the stop is inside a quotation or brackets
        is_tagged = words[stop][0] != "." and _SPEECH_TAG.match(text, words[following].start())
        return not (after[0].islower() or is_tagged)
    if words[stop][0] == "…" or before == ".":
        return not (after[0].islower() or after == "I")
    if words[stop][0] != ".":
        return not after[0].islower()
    if before in ("m", "etc"):  # "at 3 p.m. Please come", but "at 3 p.m. Monday"
        return after[0].isupper() and not after.endswith("day")
    if _ABBREVIATION.fullmatch(before) and not _is_clitic(words, stop - 1):
        return bool(_OPENER.fullmatch(after))
    return not _TITLE.fullmatch(before)


def _is_clitic(words: Sequence[re.Match[str]], index: int) -> bool:
    """The "s" of "Tom's" or the "t" of "can't", which is no initial."""
    return index > 0 and words[index - 1][0] in "'\u2019" and words[index - 1].end() == words[index].start()


def _from_layout(text: str) -> Iterator[int]:
    """The starts of paragraphs, of lines of verse, and of other lines that cannot be the rest of a wrapped one."""
    bounds = [0, *(found.end() for found in BLANK_LINE.finditer(text)), len(text)]
    for start, end in pairwise(bounds):
        yield start
        lines = [line for line in LINE.finditer(text, start, end) if line[0].strip()]
        texts = [line[0].strip() for line in lines]
        width = max(map(len, texts), default=0)
        is_verse = _is_verse(texts, width)
        for line, (above, own) in zip(lines[1:], pairwise(texts), strict=True):
            is_opener = (first := WORD.match(own)) and _OPENER.fullmatch(first[0])
            follows_heading = own[0].isupper() and 3 * (len(above) + len(own.split()[0])) < 2 * width
            if is_verse or is_opener or follows_heading:
                yield line.start()


def _is_verse(lines: Sequence[str], width: int) -> bool:
    """Short lines that start with capitals, or else mostly end though the next word would have fitted."""
    if width > LONGEST_VERSE or not (len(lines) >= SHORTEST_STANZA or (len(lines) == 2 and lines[0][-1] in _PAUSES)):
        return False
    ends_early = [
        len(line) + len(following.split()[0]) + 1 + width // 15 <= width
        for line, following in pairwise(lines)
        if following[0].islower()
    ]
    if not ends_early:  # in wrapped prose, most sentences start within a line
        return 2 * sum(bool(_STOP_WITHIN.search(line)) for line in lines) < len(lines)
    return 2 * sum(ends_early) >= len(ends_early)


def _cut_short(words: Sequence[re.Match[str]], start: int, end: int) -> Iterator[int]:
    """The first word of each part of a sentence. A cut is after a comma or the like, if there is one late enough."""
    while end - start > MAX_SENTENCE_WORDS:
        yield start
        latest = start + MAX_SENTENCE_WORDS
        places = range(latest, start + MAX_SENTENCE_WORDS // 2, -1)
        start = next((place for place in places if words[place - 1][0] in _PAUSES), latest)
    yield start
