"""A question and one of its answers, reworded as a statement or as a yes-or-no question."""

from dataclasses import dataclass

from fsr.types import Analysis

BLANK = "_____"
_BE, _DO = ("is", "was", "are", "were"), ("did", "does", "do")
_ADVERBIAL = ("where", "when", "what day", "what time")
_OPENINGS = ("what", "who", "what color", "how old", "what animal", *_ADVERBIAL)


@dataclass(frozen=True)
class Wording:
    """Both hold BLANK where the answer goes."""

    statement: str
    yes_or_no: str | None = None


def reword(question: str, analysis: Analysis) -> Wording | None:
    """For the three commonest shapes: "Who fed it?", "Where was it?" and "What did he feed?"."""
    words, text = analysis.words, question.rstrip(" ?.")
    verb = next((index for index, word in enumerate(words) if word.part_of_speech in ("AUX", "VERB")), 0)
    opening = text[: words[verb].start].strip().lower()
    is_negative = any(word.relation == "neg" for word in words)
    if opening not in _OPENINGS or is_negative or len(analysis.sentences) > 1 or words[verb].lemma == "happen":
        return None
    first, rest = words[verb].text.lower(), text[words[verb].end :].strip()
    later = words[verb + 1 :]
    if first in _BE and opening != "who":
        if not rest or any(word.part_of_speech in ("VERB", "AUX") for word in later) or opening == "when":
            return None
        return Wording(f"{capitalise(rest)} {first} {BLANK}.", f"{first.capitalize()} {rest} {BLANK}?")
    if first in _DO:
        verbs = [each for each in later if each.part_of_speech in ("VERB", "AUX")]
        if len(verbs) != 1 or verbs[0].lemma == "do":
            return None
        after = [each for each in later if each.start > verbs[0].start and each.part_of_speech != "PUNCT"]
        if opening in _ADVERBIAL or (after and after[-1].part_of_speech == "ADP"):
            gap = len(text)
        elif not after or (after[0].part_of_speech in ("ADP", "SCONJ") and after[1].part_of_speech != "ADP"):
            gap = verbs[0].end
        else:
            return None
        clause = f"{text[words[verb].end : gap].strip()} {BLANK}{text[gap:]}"
        subject = text[words[verb].end : verbs[0].start].strip()
        return Wording(f"{capitalise(subject)} {first}{clause[len(subject) :]}.", f"{first.capitalize()} {clause}?")
    return Wording(f"{BLANK} {first} {rest}.") if opening in ("who", "what") and rest else None


def as_phrase(option: str, analysis: Analysis) -> str | None:
    """The option as it would stand inside a sentence, unless it is a sentence itself."""
    if any(word.relation in ("nsubj", "nsubjpass") for word in analysis.words):
        return None
    phrase = option.strip().rstrip(".")
    return phrase if analysis.words[0].part_of_speech == "PROPN" else phrase[:1].lower() + phrase[1:]


def fill(wording: str, phrase: str) -> str:
    return capitalise(wording.replace(BLANK, phrase))


def capitalise(text: str) -> str:
    return text[:1].upper() + text[1:]
