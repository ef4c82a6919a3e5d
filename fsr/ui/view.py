"""What the browser is sent of an answer: its card's markup, and the data that selecting a word needs."""

import json
from collections.abc import Sequence

from fsr.types import Analysis
from fsr.ui.markup import render
from fsr.worksheets.answer_sheet import AnsweredItem


def describe_card(answered: AnsweredItem, place: int, story: int, analyses: Sequence[Analysis]) -> str:
    """`analyses` are those of the question and its options."""
    result = answered.result
    card = {
        "html": render("card", answered=answered, place=place),
        "story": story,
        "texts": [result.question, *(option.text for option in result.options)] if result else [],
        "analyses": list(map(_compact, analyses)),
        "result": result and {"evidence": result.evidence, "support": result.support, "links": result.frame_paths},
    }
    return json.dumps(card, default=vars)


def describe_analysis(analysis: Analysis) -> str:
    return json.dumps(_compact(analysis), default=vars)


def _compact(analysis: Analysis) -> dict[str, object]:
    from spacy.glossary import GLOSSARY

    return {
        "words": [(word.start, word.end, word.head, word.relation) for word in analysis.words],
        "relations": {word.relation: GLOSSARY.get(word.relation, word.relation) for word in analysis.words},
        "frames": analysis.frames,
    }
