"""Trees and frames, one file a text, so that a stopped run loses nothing and no data set is too large.

They are cached apart from the encoder's states, and a full cache needs no spaCy.
"""

from collections.abc import Iterable
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

from pydantic import TypeAdapter
from tqdm import tqdm

from fsr.errors import DownloadError
from fsr.language import spacy_model
from fsr.language.annotator import Annotator
from fsr.language.frame_parser.checkpoint import parser_fingerprint
from fsr.language.lexicon import load_lexicon
from fsr.paths import cache_folder, digest, write_atomically
from fsr.types import Analysis

TEXTS_AT_ONCE, TEXTS_KEPT = 256, 512
RULES = 3  # raise it when a change to the code of `fsr.language` changes its output
RELEASE_FILES = "e033c4ddd563d3e8d82287db3f292bbc"  # `_digest_files` of the release `spacy_model.VERSION`
_ANALYSIS = TypeAdapter(Analysis)


class AnnotationCache:
    """Keyed by the text, spaCy's model, the frame parser and the lexicon."""

    def __init__(self) -> None:
        identity = (RULES, _identify_spacy_model(), parser_fingerprint(), load_lexicon().fingerprint)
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


def _identify_spacy_model() -> str:
    """The pinned release's version, or a digest of any other model's files. With no model at hand, assume the first."""
    try:
        source = spacy_model.find_spacy_model()
    except DownloadError:
        return spacy_model.VERSION
    package = find_spec(source) if isinstance(source, str) else None
    found = _digest_files(Path(package.origin).parent if package and package.origin else Path(source))
    return spacy_model.VERSION if found == RELEASE_FILES else found


def _digest_files(folder: Path) -> str:
    """Of a pipeline's settings, tokenizer and components, wherever under `folder` it lies."""
    configs = sorted(folder.rglob("config.cfg"))
    files = [
        file
        for each in configs
        for name in ("config.cfg", "tokenizer", "*/**/*")
        for file in sorted(each.parent.glob(name))
    ]
    return digest("".join(digest(file.read_bytes()) for file in files if file.is_file()).encode())


@lru_cache(maxsize=TEXTS_KEPT)
def _read(path: Path) -> Analysis:
    return _ANALYSIS.validate_json(path.read_bytes())
