"""What the browser is sent of an answer: its card's markup, and the data that selecting a word needs."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from fsr.types import Analysis, FramePath, Result
from fsr.ui.markup import render
from fsr.worksheets.answer_sheet import AnsweredItem

MAX_LINKS = MAX_WEIGHTS = 3


@dataclass(frozen=True)
class Link:
    source: str
    in_story: str
    path: FramePath


def describe_card(answered: AnsweredItem, place: int, story: int, analyses: Sequence[Analysis]) -> str:
    """`analyses` are those of the question and its options."""
    result = answered.result
    links = choose_links(answered.item.story, result) if result else []
    card = {
        "html": render("card", answered=answered, place=place, links=links),
        "story": story,
        "texts": [result.question, *(option.text for option in result.options)] if result else [],
        "analyses": list(map(_compact, analyses)),
        "links": [link.path for link in links],
        "result": _compact_result(result) if result else None,
    }
    return json.dumps(card, default=vars)


def describe_analysis(analysis: Analysis) -> str:
    return json.dumps(_compact(analysis), default=vars)


def choose_links(story: str, result: Result) -> list[Link]:
    """The best paths from the question and the chosen option into the evidence, each route once."""
    links: dict[tuple[str, ...], Link] = {}
    for path in result.frame_paths:
        in_evidence = any(each.start <= path.story.start < each.end for each in result.evidence)
        if path.option in (None, result.choice) and in_evidence and len(path.frames) <= 2:
            text = result.question if path.option is None else result.options[path.option].text
            link = Link(text[path.source.start : path.source.end], story[path.story.start : path.story.end], path)
            links.setdefault(path.frames, link)
    return sorted(links.values(), key=lambda link: link.source.casefold() == link.in_story.casefold())[:MAX_LINKS]


def _compact_result(result: Result) -> dict[str, object]:
    weights = {
        f"{each.frame} {each.lexical_unit}": [
            [(weight.name, round(weight.weight, 4)) for weight in strongest[:MAX_WEIGHTS]]
            for strongest in (each.lexical_units, each.related_frames)
        ]
        for each in result.frame_attention
    }
    return {"evidence": result.evidence, "span": result.span, "paths": result.frame_paths, "weights": weights}


def _compact(analysis: Analysis) -> dict[str, object]:
    from spacy.glossary import GLOSSARY

    return {
        "words": [(word.start, word.end, word.head, word.relation) for word in analysis.words],
        "relations": {word.relation: GLOSSARY.get(word.relation, word.relation) for word in analysis.words},
        "frames": analysis.frames,
    }
