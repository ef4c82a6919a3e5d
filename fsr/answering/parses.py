"""The parses of one story and of the questions about it, each made once and only when it is needed."""

from collections.abc import Callable, Sequence

from fsr.language.annotator import Annotator
from fsr.language.joining import join_analyses
from fsr.types import Analysis, Span


class Parses:
    def __init__(self, story: str, annotator: Annotator, pause: Callable[[], None]) -> None:
        self._story, self._annotator, self._pause = story, annotator, pause
        self._analyses: dict[str, Analysis] = {}

    def __contains__(self, text: str) -> bool:
        return text in self._analyses

    def of_texts(self, *texts: str) -> list[Analysis]:
        if new := [text for text in dict.fromkeys(texts) if text not in self._analyses]:
            self._analyses.update(zip(new, self._annotator.annotate(new), strict=True))
        return [self._analyses[text] for text in texts]

    def of_chunks(self, chunks: Sequence[Span]) -> Analysis:
        """One analysis of those chunks of the story, with offsets into all of it. It pauses after each new chunk."""
        parts = []
        for chunk in chunks:
            text = self._story[chunk.start : chunk.end]
            is_new = text not in self
            parts.append((chunk.start, self.of_texts(text)[0]))
            if is_new:
                self._pause()
        return parts[0][1] if [start for start, _ in parts] == [0] else join_analyses(parts)
