"""FrameNet 1.7's annotated sentences, in the standard split, parsed once and cached.

NLTK locates the corpus. Its reader takes many minutes over the exemplars, so the XML is read directly.
"""

from __future__ import annotations

import json
import lzma
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from tqdm import tqdm

from fsr.errors import InputError
from fsr.language import spacy_model
from fsr.language.syntax import find_ancestors, parse_syntax
from fsr.paths import cache_folder, digest, write_atomically
from fsr.types import Role, Span, Word

# Open-SESAME's split. Every other full-text document is for training.
DEV_DOCUMENTS = """ANC__110CYL072 KBEval__MIT LUCorpus-v0.3__20000415_apw_eng-NEW
LUCorpus-v0.3__ENRON-pearson-email-25jul02 Miscellaneous__Hijack NTI__NorthKorea_NuclearOverview NTI__WMDNews_062606
PropBank__TicketSplitting"""
TEST_DOCUMENTS = """ANC__110CYL067 ANC__110CYL069 ANC__112C-L013 ANC__IntroHongKong ANC__StephanopoulosCrimes
ANC__WhereToHongKong KBEval__atm KBEval__Brandeis KBEval__cycorp KBEval__parc KBEval__Stanford KBEval__utd-icsi
LUCorpus-v0.3__20000410_nyt-NEW LUCorpus-v0.3__AFGP-2002-602187-Trans LUCorpus-v0.3__enron-thread-159550
LUCorpus-v0.3__IZ-060316-01-Trans-1 LUCorpus-v0.3__SNO-525 LUCorpus-v0.3__sw2025-ms98-a-trans.ascii-1-NEW
Miscellaneous__Hound-Ch14 Miscellaneous__SadatAssassination NTI__NorthKorea_Introduction NTI__Syria_NuclearOverview
PropBank__AetnaLifeAndCasualty"""
MISSING = "NLTK has no FrameNet 1.7. Run `python -m nltk.downloader framenet_v17`, or set NLTK_DATA."
_XML = "{http://framenet.icsi.berkeley.edu}"


@dataclass(frozen=True)
class Annotation:
    target: tuple[Span, ...]
    frame: str
    roles: tuple[Role, ...]
    has_roles: bool  # false where FrameNet marked the frame and went no further


@dataclass(frozen=True)
class Sentence:
    """A cached row, unpacked on use: as objects, the whole corpus would take gigabytes."""

    row: dict[str, Any]

    @property
    def words(self) -> list[Word]:
        row = self.row
        offsets = list(accumulate(row["steps"]))
        heads = [index + distance if distance else None for index, distance in enumerate(row["heads"])]
        columns = zip(offsets[::2], offsets[1::2], row["lemmas"], row["tags"], heads, row["relations"], strict=True)
        return [
            Word(text := row["text"][start:end], start, end, lemma or text.lower(), tag, head, relation, ancestors)
            for (start, end, lemma, tag, head, relation), ancestors in zip(columns, find_ancestors(heads), strict=True)
        ]

    @property
    def annotations(self) -> list[Annotation]:
        return [
            Annotation(tuple(Span(*span) for span in target), frame, tuple(Role(*role) for role in roles), has_roles)
            for target, frame, roles, has_roles in self.row["annotations"]
        ]

    def one_word_targets(self) -> Iterator[tuple[str, str, str, str]]:
        """The frame, tag, lower-case text and lemma of each, without unpacking the other words."""
        row, offsets = self.row, list(accumulate(self.row["steps"]))
        places = {span: index for index, span in enumerate(zip(offsets[::2], offsets[1::2], strict=True))}
        for target, frame, *_ in row["annotations"]:
            if len(target) == 1 and (index := places.get(tuple(target[0]))) is not None:
                text = row["text"][slice(*target[0])].lower()
                yield frame, row["tags"][index], text, row["lemmas"][index] or text

    def __len__(self) -> int:
        return len(self.row["heads"])


def load_sentences(data: Path | None, exemplars_per_unit: int) -> dict[str, list[Sentence]]:
    """The splits "train", "dev" and "test" of the full text, and "exemplars". A full cache needs no spaCy or NLTK."""
    source = "" if data is None else f"-{digest(str(data.resolve()).encode())}"
    path = cache_folder("annotations") / f"framenet-{spacy_model.VERSION}-{exemplars_per_unit}{source}.json.xz"
    if not path.exists():
        splits = _read_corpus(data or _find_corpus(), exemplars_per_unit)
        rows = [row for split in splits.values() for row in split]
        parses = parse_syntax(row["text"] for row in rows)
        for row, (words, _) in zip(tqdm(rows, desc="Parsing", unit="sentence"), parses, strict=True):
            row |= _pack_words(words)
        write_atomically(path, lzma.compress(json.dumps(splits, separators=(",", ":")).encode(), preset=2))
    return {name: list(map(Sentence, rows)) for name, rows in json.loads(lzma.decompress(path.read_bytes())).items()}


def _find_corpus() -> Path:
    import nltk

    try:
        return Path(nltk.data.find("corpora/framenet_v17"))
    except LookupError as error:
        raise InputError(MISSING) from error


def _read_corpus(folder: Path, exemplars_per_unit: int) -> dict[str, list[dict[str, Any]]]:
    if not (folder / "fulltext").is_dir() or not (folder / "lu").is_dir():
        raise InputError(f"{folder} is not FrameNet 1.7: it needs the folders fulltext and lu.")
    split_of = dict.fromkeys(DEV_DOCUMENTS.split(), "dev") | dict.fromkeys(TEST_DOCUMENTS.split(), "test")
    splits: dict[str, list[dict[str, Any]]] = {"train": [], "dev": [], "test": [], "exemplars": []}
    held_out = set()
    for path in sorted(folder.glob("fulltext/*.xml")):
        rows = list(_read_sentences(path))
        splits[split_of.get(path.stem, "train")] += [row for row in rows if row["annotations"]]
        if path.stem in split_of:
            held_out |= {_letters(row["text"]) for row in rows}
    generator = random.Random(0)
    for path in tqdm(sorted(folder.glob("lu/*.xml")), desc="Reading exemplars", unit="unit"):
        rows = [row for row in _read_sentences(path) if row["annotations"] and _letters(row["text"]) not in held_out]
        splits["exemplars"] += generator.sample(rows, min(len(rows), exemplars_per_unit))
    return splits


def _read_sentences(path: Path) -> Iterator[dict[str, Any]]:
    root = ElementTree.parse(path).getroot()
    for sentence in root.iter(f"{_XML}sentence"):
        text = sentence.findtext(f"{_XML}text", "")
        annotations = []
        for annotation in sentence.iter(f"{_XML}annotationSet"):
            frame = annotation.get("frameName") or root.get("frame")
            target = sorted({(start, end) for _, start, end in _read_labels(annotation, "Target", text)})
            if frame and target:
                roles = _read_labels(annotation, "FE", text)
                annotations.append([target, frame, roles, annotation.get("status") != "UNANN"])
        yield {"text": text, "annotations": annotations}


def _read_labels(annotation: ElementTree.Element, layer: str, text: str) -> list[tuple[str, int, int]]:
    """The first layer's labels that cover some text. FrameNet's end offsets are inclusive."""
    labels = [
        (label.attrib["name"], int(label.attrib["start"]), int(label.attrib["end"]) + 1)
        for label in annotation.iterfind(f"{_XML}layer[@name='{layer}'][@rank='1']/{_XML}label[@start][@end]")
    ]
    return [(name, start, end) for name, start, end in labels if text[start:end].strip()]


def _pack_words(words: tuple[Word, ...]) -> dict[str, Any]:
    """Differences, and blanks for the obvious, which compress well."""
    offsets = [offset for word in words for offset in (word.start, word.end)]
    return {
        "steps": [offset - previous for previous, offset in zip([0, *offsets], offsets, strict=False)],
        "lemmas": ["" if word.lemma == word.text.lower() else word.lemma for word in words],
        "tags": [word.part_of_speech for word in words],
        "heads": [0 if word.head is None else word.head - index for index, word in enumerate(words)],
        "relations": [word.relation for word in words],
    }


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).lower()
