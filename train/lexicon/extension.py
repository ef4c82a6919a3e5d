"""Extend the compiled lexicon with inferred units, and with doubts about listed nouns."""

import logging
import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from fsr.language.lexicon import LexicalUnit
from train.frame_parser.examples import SWAP_SHARE
from train.lexicon.wordnet import COMMON_SENSES, PARTS_OF_SPEECH, Inference, Rule, Synset, recover_hidden_units

RULE = Rule(up=0.8, down=0.5, doubt=1.0, category=0.5)
# For each part of speech, the threshold is the lowest at which this share of hidden words get a listed frame back.
PRECISION = 0.75

logger = logging.getLogger(__name__)


def extend(frames: dict[str, dict[str, Any]], wordnet: Any) -> None:
    units = [LexicalUnit(name, frame) for frame, fields in frames.items() for name in fields["units"]]
    listed: dict[tuple[str, str], list[LexicalUnit]] = defaultdict(list)
    for unit in units:
        listed[unit.lemma.lower(), unit.part_of_speech].append(unit)
    for fields in frames.values():
        fields |= {"inferred": [], "inferred_rare": [], "doubts": {}}
    inference = Inference(wordnet, units)
    for part in PARTS_OF_SPEECH:
        threshold = _choose_threshold(recover_hidden_units(wordnet, units, part, RULE), part)
        for lemma in sorted(name for name in wordnet.all_lemma_names(part) if name.isalpha() and len(name) > 2):
            own = listed.get((lemma, part), [])
            usual, share = (None, 0.0) if own else inference.frame_of_word(lemma, part, RULE)
            if usual is not None and share >= threshold:
                frames[usual]["inferred"].append(f"{lemma}.{part}")
            if part == "n":  # WordNet's verb and adjective senses are too fine to tie to frames one by one
                senses = inference.unlisted_senses(own) if own else inference.senses(lemma, part)
                rare, doubt = _read_senses(inference, senses, {unit.frame for unit in own}, threshold)
                for frame in rare - {usual if share >= threshold else None}:
                    frames[frame]["inferred_rare"].append(f"{lemma}.{part}")
                for unit in own if doubt else ():
                    frames[unit.frame]["doubts"][unit.name] = doubt


def _choose_threshold(outcomes: Sequence[tuple[float, bool]], part: str) -> float:
    ranked = sorted(outcomes, key=lambda outcome: outcome[0], reverse=True)
    right = list(accumulate(int(is_right) for _, is_right in ranked))
    kept = max((count for count in range(1, len(ranked) + 1) if right[count - 1] >= PRECISION * count), default=0)
    if not kept:
        return math.inf
    threshold = ranked[kept - 1][0]
    logger.info(
        "%s: at the threshold %.2f, %d of %d hidden words get a frame, and %d a listed one",
        *(part, threshold, kept, len(ranked), right[kept - 1]),
    )
    return threshold


def _read_senses(
    inference: Inference, senses: dict[Synset, float], listed: set[str], threshold: float
) -> tuple[set[str], float]:
    """The frames of a word's unlisted senses, and the log odds against its `listed` frames.

    The parser learned to suspect an unlisted sense at the odds of its training swaps, so those are taken off.
    """
    frames, unlisted = set(), 0.0
    for rank, (sense, frequency) in enumerate(senses.items()):
        frame, share = max(inference.frames_of_sense(sense, RULE).items(), key=lambda pair: pair[1], default=("", 0.0))
        if share >= threshold and frame in listed:
            continue
        unlisted += frequency
        if share >= threshold and rank < COMMON_SENSES:
            frames.add(frame)
    if unlisted <= SWAP_SHARE:
        return frames, 0.0
    return frames, round(math.log(unlisted / max(1 - unlisted, 0.01) * (1 - SWAP_SHARE) / SWAP_SHARE), 1)
