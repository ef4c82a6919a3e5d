"""Options that name others ("all of the above", "none of these", "both A and C")."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

# A bare "None" or "All of them" is left alone, since it can answer "How many?".
_OTHERS = r"(?:(?:of )?(?:the )?above|of (?:these|those)|(?:of )?the (?:other )?(?=options|answers|choices))"
_ENDING = r" ?(?:options|answers|choices|statements)?(?: (?:is|are) (?:true|correct|right))?"
_ALL = re.compile(rf"(?:all|both|either|any) {_OTHERS}{_ENDING}")
_NONE = re.compile(rf"(?:none|neither) {_OTHERS}{_ENDING}")
_SOME = re.compile(
    r"(?:(?P<word>both|all of|either|only|neither|none of) )?(?:options |answers )?"
    rf"(?P<names>[a-k1-9](?:(?:,? (?:and|or|nor|&|\+) |, ?| ?[&+] ?)[a-k1-9])++)(?: only| both)?{_ENDING}"
)
# The labels that options may have. Any but the first are taken only after a word such as "both".
_LABELS = ("abcdefghij", "fghjk", "fghij", "123456789")


@dataclass(frozen=True)
class Options:
    """`plain` is what the encoder reads: each option once, sorted, so that their order cannot matter."""

    plain: tuple[str, ...]
    meanings: tuple[int | None, ...]  # for each option as it was given, its place in `plain`; None for "none of these"
    is_joined: tuple[bool, ...]  # for each plain option, whether it is the joined text of several others


def read_options(given: Sequence[str]) -> Options:
    texts = [option.strip() for option in given]
    phrases = [" ".join(re.sub(r"[().]", "", text.lower()).split()) for text in texts]
    ordinary = {
        index
        for index, phrase in enumerate(phrases)
        if not (_ALL.fullmatch(phrase) or _NONE.fullmatch(phrase) or _places(phrase, phrases))
    }
    named = [_named(phrase, phrases, ordinary) for phrase in phrases]
    read = [
        text if places is None else _join({texts[place] for place in places})
        for text, places in zip(texts, named, strict=True)
    ]
    plain = tuple(sorted(set(filter(None, read))))
    meanings = tuple(plain.index(text) if text else None for text in read)
    return Options(plain, meanings, tuple(text not in texts for text in plain))


def _join(texts: set[str]) -> str:
    if len(texts) < 2:
        return "".join(texts)
    *others, last = (text.rstrip(".") for text in sorted(texts))
    return f"{', '.join(others)} and {last}"


def _named(phrase: str, phrases: Sequence[str], ordinary: set[int]) -> set[int] | None:
    """The places that a phrase calls right, or None where it is an answer of its own, such as the letters "F and G"."""
    if _NONE.fullmatch(phrase) and ordinary:
        return set()
    if _ALL.fullmatch(phrase) and len(ordinary) > 1:
        return ordinary
    if (places := _places(phrase, phrases)) and places <= ordinary:
        return set() if phrase.startswith(("neither", "none of")) else places
    return None


def _places(phrase: str, phrases: Sequence[str]) -> set[int]:
    """Those of the labels that a phrase lists. Numbers that are themselves options are no labels."""
    if not (found := _SOME.fullmatch(phrase)):
        return set()
    names = set(re.findall(r"\b\w\b", found["names"]))
    is_marked = bool(found["word"] or phrase != found["names"]) and not names <= set(phrases)
    fitting = [labels for labels in _LABELS if is_marked and names <= set(labels[: len(phrases)])]
    labels = next(iter(fitting), _LABELS[0])
    return set(map(labels.index, names)) if names <= set(labels) else set()
