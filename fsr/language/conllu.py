"""Parses as CoNLL-U (universaldependencies.org/format.html), with frames and roles in the MISC column."""

import re
import unicodedata
from collections.abc import Iterator

from fsr.language.tree import words_in
from fsr.types import Analysis, Frame

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def format_document_start(name: str) -> str:
    return f"# newdoc id = {_printable(name)}"


def format_sentences(text: str, analysis: Analysis, numbers: Iterator[int]) -> Iterator[str]:
    """Each sentence's lines, and the blank one that ends it. `numbers` gives the sentences' ids."""
    frames = {frame.start: frame for frame in analysis.frames}  # no word is in two targets
    for sentence in analysis.sentences:
        indices = words_in(analysis, sentence)
        rows, spelled = [], ""
        for index in indices:
            word = analysis.words[index]
            is_joined = bool(text[word.end : word.end + 1].strip())
            misc = _describe(frames[word.start], analysis, indices.start) if word.start in frames else {}
            misc |= {"SpaceAfter": "No"} if is_joined else {}
            misc |= {"TokenRange": f"{word.start}:{word.end}"}
            columns = (
                str(index - indices.start + 1),
                _printable(word.text),
                _printable(word.lemma),
                "X" if word.part_of_speech == "SPACE" else word.part_of_speech,  # spaCy's own tag, not one of UD's
                "_",
                "_",
                "0" if word.head is None else str(word.head - indices.start + 1),
                "root" if word.head is None else word.relation.replace("ROOT", "dep"),
                "_",
                "|".join(f"{key}={value}" for key, value in sorted(misc.items())),
            )
            rows.append("\t".join(column or "_" for column in columns))
            spelled += columns[1] + ("" if is_joined else " ")
        yield "\n".join([f"# sent_id = {next(numbers)}", f"# text = {spelled.rstrip()}", *rows, "", ""])


def _describe(frame: Frame, analysis: Analysis, first: int) -> dict[str, str]:
    """`first` is the index of the sentence's first word, whose id is 1."""
    roles = [(role.name, words_in(analysis, role)) for role in frame.roles]
    fields = {
        "Frame": frame.name,
        "FrameInferred": "Yes" if frame.inferred else "",
        "LexicalUnit": frame.lexical_unit.replace(" ", "_"),
        "Roles": ",".join(f"{name}:{words[0] - first + 1}-{words[-1] - first + 1}" for name, words in roles),
        "Target": ",".join(str(words_in(analysis, word)[0] - first + 1) for word in frame.target),
    }
    return {key: value for key, value in fields.items() if value}


def _printable(text: str) -> str:
    """The format asks for composed characters, and a terminal would obey control characters."""
    return _CONTROL.sub("\ufffd", unicodedata.normalize("NFC", text))
