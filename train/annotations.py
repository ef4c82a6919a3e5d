"""The annotation step, cached apart from the encoder's states. A full cache needs no spaCy."""

from collections.abc import Iterable

from pydantic import TypeAdapter
from tqdm import tqdm

from fsr.language import spacy_model
from fsr.language.annotator import Annotator
from fsr.language.frame_parser.checkpoint import parser_fingerprint
from fsr.language.lexicon import load_lexicon
from fsr.paths import cache_folder, write_atomically
from fsr.types import Analysis

TEXTS_AT_ONCE = 256
_ANALYSES = TypeAdapter(dict[str, Analysis])


def annotate_all(texts: Iterable[str]) -> dict[str, Analysis]:
    path = (
        cache_folder("annotations") / f"{spacy_model.VERSION}-{parser_fingerprint()}-{load_lexicon().fingerprint}.json"
    )
    analyses = _ANALYSES.validate_json(path.read_bytes()) if path.exists() else {}
    if missing := sorted(set(texts) - analyses.keys()):
        annotator = Annotator()
        for start in tqdm(range(0, len(missing), TEXTS_AT_ONCE), desc="Annotating", unit="batch"):
            some = missing[start : start + TEXTS_AT_ONCE]
            analyses.update(zip(some, annotator.annotate(some), strict=True))
        write_atomically(path, _ANALYSES.dump_json(analyses))
    return analyses
