"""Keep what a starting checkpoint can do, where the new data could only make it forget."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch

from fsr.errors import InputError
from fsr.model.config import ModelConfig
from fsr.model.networks import BatchScores
from fsr.model.verdict_head import ABSENT, IMPLIED, STATED
from fsr.nn.padding import NONE
from train.loop import is_within
from train.reader.calibration import ENOUGH
from train.reader.examples import KeyedExample, Keys
from train.reader.starting_point import StartingPoint

# Each head's setting in `ModelConfig`, and the questions that train it.
KINDS = {"judges_options": "questions with options", "open_questions": "open questions"}
SPAN_MODULES = ("span", "syntax.subtree", "frames.boundaries")

logger = logging.getLogger(__name__)


def choose_heads(model: ModelConfig, asked: dict[str, bool], start: StartingPoint | None) -> ModelConfig:
    """The heads that the data can train, and those of `start` that the recipe does not turn off."""
    inherited = {name: start is not None and getattr(start.config, name) for name in KINDS}
    wanted = {name: getattr(model, name) if name in model.model_fields_set else True for name in KINDS}
    heads = {name: asked[name] or (inherited[name] and wanted[name]) for name in KINDS}
    if model.story_pieces and heads["open_questions"]:
        raise InputError("model.story_pieces is only for questions with options. Set it to null.")
    return model.model_copy(update=heads)


def check_inheritance(
    start: StartingPoint, model: ModelConfig, asked: dict[str, bool], left_out: Sequence[str]
) -> None:
    """Refuse to keep a head that would be untrained, and say what else of `start` is lost or at risk."""
    lost = {name.partition(".")[0] for name in left_out}
    if lost:
        logger.warning(
            "The recipe's model has no room for some weights of %s: %s.", start.name, ", ".join(sorted(lost))
        )
    for name in (name for name in KINDS if getattr(model, name) and not asked[name]):
        if lost or not start.reads_like(model):
            raise InputError(
                f"{start.name} answers {KINDS[name]}, but the data has none, and the recipe's model is not its own. "
                f"Add such questions, use the adapt recipe, or give that up with model.{name}=false."
            )
        logger.warning(
            "The data has no %s. Their heads are kept, but the layers under them are trained, so those answers may "
            "get worse. The adapt recipe keeps them exactly.",
            KINDS[name],
        )


@dataclass(frozen=True)
class Protection:
    """What training leaves alone. With no unanswerable questions, say, a reader would learn never to abstain."""

    modules: tuple[str, ...] = ()
    verdicts: tuple[int, ...] = ()  # the classes that the verdict's loss leaves out

    @classmethod
    def of(cls, trained: Sequence[str], examples: Sequence[KeyedExample]) -> "Protection":
        """`trained` names the tensors that come from a starting checkpoint."""
        choices = [each for each in examples if each.option_count]
        counts = Counter(each.verdict for each in examples)
        rare = tuple(verdict for verdict in (STATED, IMPLIED, ABSENT) if counts[verdict] < ENOUGH)
        can_train = {
            "head": bool(choices),
            "truth": sum(each.key == NONE for each in choices) >= ENOUGH,
            "verdict": len(rare) < 2,
            **dict.fromkeys(SPAN_MODULES, any(not each.option_count and NONE not in each.span for each in examples)),
        }
        held = [module for module in can_train if any(is_within(name, [module]) for name in trained)]
        return cls(tuple(module for module in held if not can_train[module]), rare if "verdict" in held else ())

    def hide_verdicts(self, scores: BatchScores, keys: Keys) -> tuple[BatchScores, Keys]:
        """The scores and keys without the rare classes, whose weights then get no gradient."""
        if scores.verdicts is None or not self.verdicts:
            return scores, keys
        rare = keys.verdicts.new_tensor(self.verdicts)
        known = keys.verdicts.masked_fill(torch.isin(keys.verdicts, rare), NONE)
        return scores._replace(verdicts=scores.verdicts.index_fill(1, rare, -1e4)), replace(keys, verdicts=known)
