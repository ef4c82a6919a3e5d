"""Trees and frames, one file a text, so that a stopped run loses nothing and no data set is too large.

They are cached apart from the encoder's states, and a full cache needs no spaCy.
"""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from pydantic import TypeAdapter
from tqdm import tqdm

from fsr.language import spacy_model
from fsr.language.annotator import Annotator
from fsr.language.frame_parser.checkpoint import parser_fingerprint
from fsr.language.lexicon import load_lexicon
from fsr.paths import cache_folder, digest, write_atomically
from fsr.types import Analysis

TEXTS_AT_ONCE, TEXTS_KEPT = 256, 512
RULES = 2  # raise it when a change to the code of `fsr.language` changes its output
_ANALYSIS = TypeAdapter(Analysis)


class AnnotationCache:
    """Keyed by the text, spaCy's model, the frame parser and the lexicon."""

    def __init__(self) -> None:
        identity = (RULES, spacy_model.VERSION, parser_fingerprint(), load_lexicon().fingerprint)
        self._folder = cache_folder("annotations") / digest(repr(identity).encode())

    def __getitem__(self, text: str) -> Analysis:
        return _read(self._path(text))

    def fill(self, texts: Iterable[str]) -> None:
        if missing := sorted(text for text in set(texts) if not self._path(text).exists()):
            annotator = Annotator()
            for start in tqdm(range(0, len(missing), TEXTS_AT_ONCE), desc="Annotating", unit="batch"):
                some = missing[start : start + TEXTS_AT_ONCE]
                for text, analysis in zip(some, annotator.annotate(some), strict=True):
                    write_atomically(self._path(text), _ANALYSIS.dump_json(analysis))

    def _path(self, text: str) -> Path:
        return self._folder / f"{digest(text.encode())}.json"


@lru_cache(maxsize=TEXTS_KEPT)
def _read(path: Path) -> Analysis:
    return _ANALYSIS.validate_json(path.read_bytes())
