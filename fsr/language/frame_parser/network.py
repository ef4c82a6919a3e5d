"""A small encoder, which the trainer gives adapters, and heads for targets, frames and roles."""

from typing import NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm

from fsr.errors import InputError
from fsr.language.frame_parser.config import ParserConfig
from fsr.language.frame_parser.inputs import RELATIONS, TAGS, ParserBatch
from fsr.language.frame_parser.role_head import FeatureEmbedding, RoleHead, RoleScores
from fsr.language.lexicon import Lexicon
from fsr.nn.devices import has_bfloat16
from fsr.nn.encoders.bert import BertEncoder, is_bert
from fsr.nn.encoders.files import EncoderFiles
from fsr.nn.encoders.int8 import Int8Linear
from fsr.nn.padding import NONE

# A unit's biases get few updates, so each one counts this many times.
BIAS_SCALE = 10.0
_IN_INT8 = ("refine.0", "refine.3", "to_word", "to_context", "roles.edges", "roles.pairs")


class TargetScores(NamedTuple):
    """Logits for each candidate, and the states that the role head reads."""

    is_target: Tensor  # (candidates,)
    frames: Tensor  # (candidates, frames): all of FrameNet's
    units: Tensor  # (candidates, listed units)
    unlisted_sense: Tensor  # (candidates,): that the word has none of its listed senses here
    running_text_bias: Tensor  # (candidates, listed units): exemplars cover senses evenly, and real text does not
    words: Tensor
    targets: Tensor


class ParserNetwork(nn.Module):
    frame_of_unit: Tensor

    def __init__(self, config: ParserConfig, lexicon: Lexicon) -> None:
        super().__init__()
        files = EncoderFiles(config.encoder)
        if not (is_bert(files) and config.encoder.frozen):
            raise InputError("The frame parser needs a frozen encoder with BERT's architecture.")
        self.encoder = BertEncoder(files, "float32")
        self.encoder.drops_out = True  # its adapters learn
        self.config = config.model_copy(update={"encoder": self.encoder.config})
        self.lexicon = lexicon
        wide, width = self.encoder.width, config.width
        self.dropout = nn.Dropout(config.dropout)
        self.tag = FeatureEmbedding(len(TAGS) + 1, wide)
        self.relation = FeatureEmbedding(len(RELATIONS) + 1, wide)
        self.target_shape = FeatureEmbedding(8, wide)
        self.refine = nn.Sequential(nn.Linear(wide, width), nn.GELU(), self.dropout, nn.Linear(width, wide))
        self.decide = nn.Sequential(nn.Linear(wide, width), nn.GELU(), self.dropout, nn.Linear(width, 2))
        self.frame = nn.Embedding(len(lexicon.frames), wide)
        self.agreement = nn.Parameter(torch.tensor(0.2))
        self.unit_biases = nn.Embedding(lexicon.listed_units, 2, _weight=torch.zeros(lexicon.listed_units, 2))
        self.to_word = nn.Linear(wide, width)
        self.to_context = nn.Linear(2 * wide, width)
        self.roles = RoleHead(lexicon, width=width, dropout=config.dropout)
        frames = lexicon.frame_of_unit[: lexicon.listed_units]
        self.register_buffer("frame_of_unit", torch.tensor(frames), persistent=False)

    def quantise(self) -> None:
        """For parsing on a CPU: the large products in int8, and the LSTMs in bf16 where the processor has it.

        Every product that leads to a rounding is exact, so a sentence still parses the same in any company.
        """
        self.encoder.quantise()
        for name in _IN_INT8:
            self.set_submodule(name, Int8Linear.joining(cast(nn.Linear, self.get_submodule(name))))
        if has_bfloat16(self.frame_of_unit.device):
            self.roles.readers.bfloat16()

    def forward(self, batch: ParserBatch, rows: Tensor, frames: Tensor) -> tuple[TargetScores, RoleScores]:
        scores = self.score_targets(batch)
        return scores, self.score_roles(batch, scores, rows, frames)

    def score_targets(self, batch: ParserBatch) -> TargetScores:
        states = self.encoder.read(batch.pieces)
        sentences = torch.arange(len(states), device=states.device)[:, None]
        words = states[sentences, batch.first_piece] + states[sentences, batch.last_piece]
        words = self.dropout(layer_norm(words, words.shape[-1:]))
        words = words + self.tag(batch.tags) + self.relation(batch.relations)

        in_target = batch.target_words != NONE
        targets = (words[batch.sentence[:, None], batch.target_words] * in_target[..., None]).sum(dim=1)
        size = in_target.sum(dim=1)
        shape = 4 * (size > 1) + 2 * batch.is_inside_longer + batch.agrees.amax(dim=1)
        targets = targets / size[:, None] + self.target_shape(shape)
        targets = targets + self.refine(targets)

        frames = targets @ self.frame.weight.T / 2
        is_unit, units = batch.units != NONE, batch.units.clamp(min=0)
        unit_scores = frames.gather(1, self.frame_of_unit[units]) + BIAS_SCALE * self.agreement * batch.agrees
        unit_scores = unit_scores.masked_fill(~is_unit, -1e4)
        sense_bias, target_bias = (BIAS_SCALE * self.unit_biases(units)).unbind(dim=-1)
        is_target, misfit = self.decide(targets).unbind(dim=-1)
        return TargetScores(
            is_target=is_target + (target_bias * batch.agrees).sum(dim=1) / batch.agrees.sum(dim=1).clamp(min=1),
            frames=frames,
            units=unit_scores,
            unlisted_sense=misfit,
            running_text_bias=sense_bias,
            words=words,
            targets=targets,
        )

    def score_roles(self, batch: ParserBatch, scores: TargetScores, rows: Tensor, frames: Tensor) -> RoleScores:
        """`rows` picks candidates, and `frames` gives each one's frame."""
        frame_vectors = layer_norm(self.frame(frames), (self.encoder.width,))
        context = self.to_context(self.dropout(torch.cat([scores.targets[rows], frame_vectors], dim=-1)))
        return self.roles(self.to_word(scores.words), context, batch, rows, frames)
