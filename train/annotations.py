"""The annotation step, cached apart from the encoder's states. A full cache needs no spaCy."""

from collections.abc import Iterable

from pydantic import TypeAdapter
from tqdm import tqdm

from fsr.language import spacy_model
from fsr.language.annotator import FRAME_PARSER, Annotator
from fsr.language.lexicon import load_lexicon
from fsr.paths import cache_folder, write_atomically
from fsr.types import Analysis

_ANALYSES = TypeAdapter(dict[str, Analysis])


def annotate_all(texts: Iterable[str]) -> dict[str, Analysis]:
    path = cache_folder("annotations") / f"{spacy_model.VERSION}-{FRAME_PARSER}-{load_lexicon().fingerprint}.json"
    analyses = _ANALYSES.validate_json(path.read_bytes()) if path.exists() else {}
    if missing := sorted(set(texts) - analyses.keys()):
        annotator = Annotator()
        analyses |= {text: annotator.annotate(text) for text in tqdm(missing, desc="Annotating", unit="text")}
        write_atomically(path, _ANALYSES.dump_json(analyses))
    return analyses
