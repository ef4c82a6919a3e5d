"""From text to words, trees and frames."""

from fsr.language.lexicon import load_lexicon
from fsr.language.syntax import parse_syntax
from fsr.language.targets import TargetMatcher
from fsr.types import Analysis

FRAME_PARSER = "lexicon-match"


class Annotator:
    def __init__(self) -> None:
        self._matcher = TargetMatcher(load_lexicon())

    def annotate(self, text: str) -> Analysis:
        [(words, sentences)] = parse_syntax([text])
        return Analysis(words, sentences, tuple(self._matcher.find_frames(words)))
