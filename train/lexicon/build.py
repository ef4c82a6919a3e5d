"""Compile FrameNet 1.7 into the lexicon that ships: `python -m train.lexicon`.

It keeps names and relations, and no definition or example sentence.
"""

import argparse
import json
from pathlib import Path
from typing import Any

from nltk.corpus import framenet, wordnet

from fsr.cli.terminal import show_progress_messages
from fsr.language.lexicon import LEXICON_FILE
from train.lexicon.extension import extend

CREDIT = (
    "Compiled from FrameNet 1.7, by the International Computer Science Institute, Berkeley "
    "(https://framenet.icsi.berkeley.edu), licensed under CC BY 3.0. Inferred units and doubts derive from "
    "WordNet 3.0, copyright 2006 by Princeton University (https://wordnet.princeton.edu/license-and-commercial-use)."
)


def compile_frames(corpus: Any) -> dict[str, dict[str, Any]]:
    """Each frame's roles with their core type, its units, and its relations to its parents."""
    frames: dict[str, dict[str, Any]] = {
        frame.name: {
            "roles": {name: role.coreType for name, role in sorted(frame.FE.items())},
            "units": sorted(frame.lexUnit),
            "relations": [],
        }
        for frame in sorted(corpus.frames(), key=lambda frame: frame.name)
    }
    for child, relation, parent in sorted(
        (relation.subFrameName, relation.type.name, relation.superFrameName) for relation in corpus.frame_relations()
    ):
        frames[child]["relations"].append([relation, parent])
    return frames


def write_lexicon(frames: dict[str, dict[str, Any]], path: Path) -> None:
    """JSON with one frame a line, so that a change shows in a diff."""
    lines = ",\n".join(
        f"{json.dumps(name)}:{json.dumps(frame, separators=(',', ':'))}" for name, frame in frames.items()
    )
    path.write_text(f'{{"credit":{json.dumps(CREDIT)},"frames":{{\n{lines}\n}}}}\n', encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m train.lexicon", description=__doc__)
    parser.add_argument("--output", type=Path, default=LEXICON_FILE)
    output = parser.parse_args().output
    show_progress_messages()
    try:
        frames = compile_frames(framenet)
        extend(frames, wordnet)
    except LookupError:
        parser.exit(2, "Run `python -m nltk.downloader framenet_v17 wordnet omw-1.4` first, or set NLTK_DATA.\n")
    write_lexicon(frames, output)
    print(f"Wrote {len(frames):,} frames to {output}")
