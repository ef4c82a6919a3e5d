"""A result or a parse as HTML with the page's highlights. It needs no script, and the user's text is escaped."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from fsr.language.tree import words_in
from fsr.notebook.marks import Place, cut, in_order
from fsr.types import Analysis, Result, Span
from fsr.worksheets.markup import Templates

# A notebook file keeps its output, so of a longer story only the marked parts are shown, and a longer parse is cut.
MAX_STORY_CHARACTERS, MAX_SENTENCES = 4_000, 50

_render = Templates(Path(__file__).parent / "templates").render


def to_html(shown: object) -> str:
    if isinstance(shown, Result):
        return _render("result", result=shown, **_story(shown))
    assert isinstance(shown, Analysis)
    return _render("parse", sentences=list(_sentences(shown)), left_out=len(shown.sentences[MAX_SENTENCES:]))


def _story(result: Result) -> dict[str, Any]:
    story, links = result.story, result.frame_paths
    marks: Mapping[str, Sequence[Place]] = {
        "evidence": result.evidence,
        "support": result.support,
        "on-path": [word for link in links for word in link.tree_path],
    }
    is_whole = len(story) <= MAX_STORY_CHARACTERS
    parts = [Span(0, len(story))] if is_whole else in_order([*result.evidence, *result.support])
    labels = {link.story.end: link.frames[-1] for link in links}
    return {"parts": [list(cut(story, part, marks, labels)) for part in parts], "is_whole": is_whole}


def _sentences(analysis: Analysis) -> Iterator[dict[str, Any]]:
    for sentence in analysis.sentences[:MAX_SENTENCES]:
        words = [analysis.words[index] for index in words_in(analysis, sentence)]
        frames = [frame for frame in analysis.frames if sentence.start <= frame.start < sentence.end]
        text = ""  # a parse keeps no white space, so spaces stand in for it
        for word in words:
            text = text.ljust(word.start) + word.text
        marks = {"target": [word for frame in frames for word in frame.target]}
        labels = {frame.end: frame.name + "?" * frame.inferred for frame in frames}
        yield {
            "text": text,
            "stretches": list(cut(text, sentence, marks, labels)),
            "frames": frames,
            "words": [(word, [analysis.words[index].text for index in word.ancestors]) for word in words],
        }
