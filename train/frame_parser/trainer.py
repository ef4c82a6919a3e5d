"""Train the frame parser on FrameNet's full text and exemplars."""

import logging
import random
from collections.abc import Callable, Sequence

import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, normalize

from fsr.language.frame_parser.inputs import MAX_WORDS
from fsr.language.frame_parser.network import ParserNetwork
from fsr.language.frame_parser.parser import FrameParser
from fsr.language.lexicon import load_lexicon
from fsr.nn.adapter import add_adapters
from fsr.nn.padding import NONE
from train import loop
from train.frame_parser.corpus import Sentence
from train.frame_parser.examples import Labelled, ParserBatcher
from train.frame_parser.report import ParserReport
from train.frame_parser.scores import F1, Scorer
from train.progress import Progress
from train.recipe import ParserRecipe

THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6)

logger = logging.getLogger(__name__)


def train_parser(
    recipe: ParserRecipe, splits: dict[str, list[Sentence]], accelerator: Accelerator, progress: Progress
) -> tuple[ParserNetwork, ParserReport]:
    set_seed(recipe.training.seed)
    with accelerator.main_process_first():
        network = ParserNetwork(recipe.model, load_lexicon())
    add_adapters(network.encoder.network, recipe.model.adapter_rank)
    _start_frames_at_their_units(network)
    sentences = [(each, True) for each in splits["train"]] * recipe.running_text_repeats
    sentences += [(each, False) for each in splits["exemplars"]]
    sentences = [pair for pair in sentences if len(pair[0]) <= MAX_WORDS]
    random.shuffle(sentences)
    groups = loop.group_by_length([len(sentence) for sentence, _ in sentences], recipe.training.batch_size)
    task = loop.Task(
        "Training",
        [[sentences[index] for index in group] for group in groups],
        ParserBatcher(network, splits["exemplars"]).collate,
        lambda prepared, batch: parser_loss(prepared, batch, network.frame_of_unit),
    )
    loop.fit(network, task, recipe.training, accelerator, progress)
    report = ParserReport(recipe=recipe, sentences={name: len(split) for name, split in splits.items()})
    finish(network, splits, report)
    return network, report


def finish(network: ParserNetwork, splits: dict[str, list[Sentence]], report: ParserReport) -> None:
    """Choose the thresholds for targets and roles on dev, and score the result."""
    parser = FrameParser(network)
    dev = Scorer(parser, splits["dev"])
    for name, score in (("target", dev.targets), ("role", dev.roles)):
        _choose_threshold(parser, name, score)
    network.config = network.config.model_copy(update={"thresholds": parser.thresholds})
    for split in ("dev", "test") if report.recipe.test else ("dev",):
        report.scores[split] = Scorer(parser, splits[split]).all()
        for name, f1 in report.scores[split].items():
            logger.info("%s, %s: %s", split, name, f1)


def parser_loss(network: nn.Module, batch: Labelled, frame_of_unit: Tensor) -> Tensor:
    """The sum of five losses, for each annotated target."""
    inputs, frames = batch.inputs, batch.frames
    scores, roles = network(inputs, batch.role_rows, frames[batch.role_rows])
    is_target, has_units = frames != NONE, inputs.units[:, 0] != NONE

    def binary(logits: Tensor, truth: Tensor, counts: Tensor) -> Tensor:
        return (binary_cross_entropy_with_logits(logits, truth.float(), reduction="none") * counts).sum()

    is_right_unit = (frame_of_unit[inputs.units] == frames[:, None]) & (inputs.units != NONE)
    units = (scores.units + scores.running_text_bias * batch.in_running_text[:, None]).log_softmax(dim=1)
    first, last = batch.role_spans[roles.target, roles.role].T
    right_spans = torch.where(first == NONE, roles.log_probabilities.shape[1] - 1, first * inputs.heads.shape[1] + last)
    losses: Sequence[Tensor] = (
        binary(scores.is_target, is_target, batch.in_running_text & has_units),
        binary(scores.unlisted_sense, batch.is_swapped, is_target & has_units & ~batch.in_running_text),
        -(units.masked_fill(~is_right_unit, -1e4).logsumexp(dim=1) * is_right_unit.any(dim=1)).sum(),
        cross_entropy(scores.frames, frames, ignore_index=NONE, reduction="sum") / 2,
        -roles.log_probabilities.gather(1, right_spans[:, None]).sum(),
    )
    return torch.stack(list(losses)).sum() / is_target.sum()


def _start_frames_at_their_units(network: ParserNetwork) -> None:
    """So that a frame with few examples already lies near its words."""
    lexicon, encoder = network.lexicon, network.encoder
    table = encoder.embeddings.weight - encoder.embeddings.weight.mean(dim=0)
    for index, frame in enumerate(lexicon.frames):
        names = [frame.replace("_", " "), *(lexicon.units[unit].lemma for unit in lexicon.units_of_frame[frame])]
        [ids] = encoder.tokenizer.spell([" ".join(names)])
        network.frame.weight.data[index] = normalize(table[ids].mean(dim=0), dim=0)


def _choose_threshold(parser: FrameParser, name: str, score: Callable[[], F1]) -> None:
    def score_at(value: float) -> float:
        parser.thresholds = parser.thresholds.model_copy(update={name: value})
        return score().percent

    best = max(THRESHOLDS, key=score_at)
    parser.thresholds = parser.thresholds.model_copy(update={name: best})
