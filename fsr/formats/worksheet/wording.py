"""What a line's own words suggest: whether it asks something, and with which options, or looks like a title."""

import re

from fsr.english import TRUE_OR_FALSE, YES_OR_NO

# How plainly a line asks something.
PLAINLY, PROBABLY, PERHAPS, UNFINISHED = 3.0, 2.5, 1.8, 1.0
MOST_TASK_WORDS = 4  # in one that names nothing to choose from: "Select all that apply."


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


MARKS = r"\d{1,3}(?:\.\d\d?)? ?(?:marks?|points?|pts?)\b\.?"
_SENTENCE_END = re.compile(
    r"(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<!\bSt)(?<!\b[A-Z])[.?!][\"\u201d\u2019']?(\s)(?=[\"\u201c]?[A-Z])"
)
_QUESTION_WORD = _pattern(r"(?:(?:in|to|for|at|by|with|from) )?(?:wh(?:at|o|om|ose|ere|en|y|ich)|how)\b")
_AUXILIARY = _pattern(r"(?:is|are|was|were|do|does|did|can|could|has|have|would|should)\b")
_TASK = _pattern(
    r"(?:name|list|give|explain|describe|find|identify|state|tell|say|write|copy|summari[sz]e|compare|define|suggest)\b"
)
_BYLINE = _pattern(r"(?:(?:written|retold|adapted|illustrated) )?(?:by|from) (?-i:[A-Z])")
_FIELD = re.compile(r"[A-Z][A-Za-z.'\u2019]{0,15}(?: [A-Za-z.'\u2019]{1,15}){0,2}:\s")
_ADDRESS = re.compile(r"Dear |(?:To|From|Subject): ")
_TRAILING = _pattern(
    rf"(?:[(\[]{MARKS}[)\]]|\[\d\]|(?<=[?.*])\s(?:\(\d\)|{MARKS})|\t\d|(?<=\?) ?\*"
    r"|(?<=[?.!])\s?_{2}[_\s]{0,40}|(?<=\?) ?\.{3,5}|(?:\s?(?:[\u2610\u25a1\u25cb]|\[ ?\]|\( ?\))){1,3})$"
)
_PAIRS = {
    r"t(?:rue)?(?: ?/ ?| or |,? |\t)f(?:alse)?": TRUE_OR_FALSE,
    r"y(?:es)?(?: ?/ ?| or |,? |\t)no?": YES_OR_NO,
}
_PAIRS_IN_STEM = {
    _pattern(rf"^\(?(?:{pair})\b\)?\s?[:?.\-\u2013\u2014]?\s|(?:^|(?<=[\s.?]))[(\[]?(?:{pair})[)\]]?[?.]?$"): options
    for pair, options in _PAIRS.items()
}
BLANK = re.compile(r"_{2,}|(?<!\S)_(?!\S)|\.{4,}|\u2026{2,}")


def tidy(text: str) -> str:
    """Plain spaces, a tab for any wider one, and no run of dots or underscores longer than its meaning needs."""
    text = re.sub(r"[^\S\t]", " ", re.sub("[\u200b\ufeff\u00ad]", "", text)).strip()
    return re.sub(r"([_.])\1{5,}", r"\1" * 5, re.sub(r"\s{2,}", "\t", text))


def asking(text: str) -> float:
    """How plainly a text asks something. A story's dialogue does not, nor quite a paragraph that ends in a question."""
    stem = without_marks(text)
    parts = sentences(stem)
    is_marked = stem != text and not (text[-1].isdecimal() or text.endswith((*"\u2610\u25a1\u25cb", " ]")))
    if is_marked or BLANK.search(stem.rstrip('.\u201d"')) or split_pair(stem)[1]:
        return PLAINLY
    if stem.endswith("?"):
        return PLAINLY if len(parts) == 1 or opens_question(stem) else PERHAPS
    if _QUESTION_WORD.match(stem) and "?" in stem and len(parts) < 3:
        return PLAINLY
    first, _, rest = stem.partition(" ")
    is_inverted = _QUESTION_WORD.match(first) and _AUXILIARY.match(rest)
    if _TASK.match(stem) or is_inverted or (opens_question(stem) and not stem.endswith((*'.!,"\u201d',))):
        return PROBABLY if len(parts) < 3 else 0
    return UNFINISHED if stem.endswith((*":-\u2013\u2014\u2026", "...")) else 0


def opens_question(text: str) -> bool:
    return bool(_QUESTION_WORD.match(text) or _AUXILIARY.match(text))


def is_open_question(text: str) -> bool:
    """Whether it asks for words, so that neither "true" nor "yes" can answer it."""
    return bool(_TASK.match(text) or (_QUESTION_WORD.match(text) and asking(text) > UNFINISHED) or BLANK.search(text))


def is_byline(text: str) -> bool:
    return _BYLINE.match(text) is not None and not text.endswith((*".,",))


def opens_letter(text: str) -> bool:
    return _ADDRESS.match(text) is not None and (text.endswith((",", ":")) or ": " in text)


def opens_with_name(text: str) -> bool:
    """As a speaker's line does, or a fact about the lesson such as "Aim: to find details" or "Subject: English"."""
    return _FIELD.match(text) is not None and (text.startswith("Subject") or not opens_letter(text))


def is_title_case(text: str) -> bool:
    words = [word for word in text.split() if word[0].isalpha()]
    has_capitals = all(word[0].isupper() or len(word) < 4 for word in words)
    return bool(words) and has_capitals and words[0][0].isupper() and words[-1][0].isupper()


def sentences(text: str) -> list[str]:
    ends = [found.start(1) for found in _SENTENCE_END.finditer(text)]
    return [text[start + 1 : end] for start, end in zip([-1, *ends], [*ends, len(text)], strict=True)]


def without_marks(text: str) -> str:
    """Without what follows a question: its marks, a star for "required", or the line or boxes left for its answer."""
    for _ in range(2):
        text = _TRAILING.sub("", text).rstrip()
    return text


def split_pair(stem: str) -> tuple[str, tuple[str, ...]]:
    """A stem without the "T / F" or "(yes or no)" at either end of it, and those two options."""
    for pattern, pair in _PAIRS_IN_STEM.items():
        if found := pattern.search(stem):
            return (stem[: found.start()] + stem[found.end() :]).strip(), pair
    return stem, ()


def options_named_in(instruction: str) -> tuple[str, ...]:
    """The options that an instruction gives to every statement below it."""
    words = set(re.findall(r"\w+", instruction.lower().replace("'t", "").replace("\u2019t", "")))
    third = ("Not given",) if "not given" in instruction.lower() else ()
    if {"true", "false"} <= words or {"t", "f"} <= words:
        return TRUE_OR_FALSE + third
    return YES_OR_NO + third if {"yes", "no"} <= words else ()
