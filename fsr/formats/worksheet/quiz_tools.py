"""The text formats of Moodle (GIFT), text2qti and Respondus. Their marks become a worksheet's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from string import ascii_uppercase

from fsr.formats.documents.lines import GAP, Line

_GIFT_ANSWERS = re.compile(r"(?<!\\)\{\s*+((?:[=~#]|(?:T|F|TRUE|FALSE)\b)(?:\\.|[^\\{}])*+)?\}")
_GIFT_ANSWER = re.compile(r"([=~])(?:%(-?[\d.]{1,9})%)?((?:\\.|[^\\=~#])*+)(?:#(?:\\.|[^\\=~])*+)?")
_GIFT_PREFIX = re.compile(r"\s*+(?:::.{0,300}?::)?\s*+(?:\[(?:html|moodle|plain|markdown)\])?")
_QTI_SETTING = re.compile(
    r"(?:quiz (?:title|description)|(?:text )?title|points|shuffle answers|show correct answers|one question at a time"
    r"|can't go back|pick|points per question): .*|type: [a-z]{1,3}|(?:END_)?GROUP",
    re.IGNORECASE,
)
_QTI_QUESTION = re.compile(r"\d{1,3}\.  \S")
_QTI_ANSWER = re.compile(r"[*=] +(?=\S)")


def translate(lines: Sequence[Line]) -> Sequence[Line]:
    """Lines in neither format come back as they are."""
    texts = [line.text for line in lines]
    if any(found[1] for found in _GIFT_ANSWERS.finditer("\n".join(texts))):
        return list(_from_gift(lines))
    has_settings = any(text.lower().startswith(("quiz title: ", "points: ", "type: mc")) for text in texts)
    has_marks = any(
        _QTI_QUESTION.match(a) and b.startswith(("*   ", "+   ", "... ", "=   ")) for a, b in pairwise(texts)
    )
    return list(_from_text2qti(lines)) if has_settings or has_marks else lines


def _from_gift(lines: Sequence[Line]) -> Iterator[Line]:
    paragraphs: list[list[Line]] = [[]]
    for line in lines:
        paragraphs += [[]] if line.has_gap else []
        if line.text.lstrip().startswith(("//", "$CATEGORY")):
            yield replace(line, is_furniture=True)
        else:
            paragraphs[-1].append(line)
    number = 0
    for paragraph in filter(None, paragraphs):
        text = " ".join(line.text.strip() for line in paragraph)
        text = text[prefix.end() :] if (prefix := _GIFT_PREFIX.match(text)) else text
        if found := _GIFT_ANSWERS.search(text):
            number += 1
            after = text[found.end() :]
            stem = text[: found.start()] + (f"_____{after}" if after.strip() else "")
            yield Line(f"Question {number}: {_unescape(stem)}", GAP)
            yield from map(Line, _gift_answers((found[1] or "").strip()))
        else:
            yield Line(_unescape(text), GAP)


def _gift_answers(text: str) -> list[str]:
    if text.startswith(("T", "F")):
        return ["True / False", f"Answer: {'True' if text[0] == 'T' else 'False'}"]
    if text.startswith("#"):  # a number, with its tolerance
        return [f"Answer: {re.split('[:#]', text.lstrip('#= '))[0]}"]
    answers = [
        (_unescape(answer), mark == "=" or weight[:1] not in ("", "-", "0"))
        for mark, weight, answer in _GIFT_ANSWER.findall(text)
    ]
    if any("->" in answer for answer, _ in answers):
        return ["Match the pairs."]
    if all(is_right for _, is_right in answers):
        return [f"Answer: {' / '.join(answer for answer, _ in answers)}" if answers else "_____"]
    lettered = zip(ascii_uppercase, answers, strict=False)
    return [f"{'*' * is_right}{letter}) {answer}" for letter, (answer, is_right) in lettered]


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: " " if found[1] == "n" else found[1], re.sub(r"</?p>", " ", text)).strip()


def _from_text2qti(lines: Sequence[Line]) -> Iterator[Line]:
    for is_answer, group in groupby(lines, key=lambda line: bool(_QTI_ANSWER.match(line.text))):
        if is_answer:
            yield Line(f"Answer: {' / '.join(line.text[1:].strip() for line in group)}")
            continue
        for line in group:
            is_feedback = line.text.startswith(("... ", "+   ", "-   ", "% ", "~ ", "@ "))
            is_left_out = is_feedback or bool(_QTI_SETTING.fullmatch(line.text.rstrip()))
            yield replace(line, text=line.text.removeprefix("Text: "), is_furniture=is_left_out or line.is_furniture)
