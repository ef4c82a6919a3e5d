"""Fill the page's templates. Autoescape is on, so a user's text stays text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from spacy.glossary import GLOSSARY

from fsr.reader import Reading
from fsr.types import Analysis, Evidence, Frame, FramePath, Result, Word

MAX_LINKS = 3
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)


@dataclass(frozen=True)
class MarkedWord:
    gap: str  # the white space before it
    word: Word
    frames: tuple[int, ...]
    in_evidence: bool


@dataclass(frozen=True)
class MarkedText:
    """Gaps, words and `tail` together are the text, character for character."""

    text: str
    runs: list[list[MarkedWord]]  # alternately inside and outside the evidence
    tail: str
    frames: Sequence[Frame]


@dataclass(frozen=True)
class Link:
    source: str
    in_story: str
    path: FramePath


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.html.jinja").render(values)


def render_answer(reading: Reading, result: Result) -> str:
    texts = [result.question, *(option.text for option in result.options)]
    question, *options = map(mark_text, texts, reading.analyse(texts))
    return render(
        "answer",
        glossary=GLOSSARY,
        result=result,
        story=mark_text(reading.story, reading.analyse([reading.story])[0], result.evidence),
        question=question,
        options=options,
        attention={(each.frame, each.lexical_unit): each for each in result.frame_attention},
        links=choose_links(reading.story, result),
    )


def choose_links(story: str, result: Result) -> list[Link]:
    """The best paths from the question and the chosen option, each route once, and none from a word to itself."""
    links: dict[tuple[str, ...], Link] = {}
    for path in result.frame_paths:
        if path.option in (None, result.choice):
            text = result.question if path.option is None else result.options[path.option].text
            link = Link(text[path.source.start : path.source.end], story[path.story.start : path.story.end], path)
            if link.source.casefold() != link.in_story.casefold():
                links.setdefault(path.frames, link)
    return list(links.values())[:MAX_LINKS]


def mark_text(text: str, analysis: Analysis, evidence: Sequence[Evidence] = ()) -> MarkedText:
    marked, position = [], 0
    for word in analysis.words:
        frames = tuple(index for index, frame in enumerate(analysis.frames) if frame.start <= word.start < frame.end)
        in_evidence = any(sentence.start <= word.start < sentence.end for sentence in evidence)
        marked.append(MarkedWord(text[position : word.start], word, frames, in_evidence))
        position = word.end
    runs = [list(run) for _, run in groupby(marked, key=lambda each: each.in_evidence)]
    return MarkedText(text, runs, text[position:], analysis.frames)
