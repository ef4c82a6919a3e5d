"""The two papers' models, which differ in where the frames join and in the syntax layer."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import torch
from torch import Tensor, nn

from fsr.errors import InputError
from fsr.language.lexicon import Lexicon
from fsr.model.batch import Batch
from fsr.model.choice_head import ChoiceHead
from fsr.model.config import ModelConfig
from fsr.model.encoders import Encoder, T5Encoder
from fsr.model.frame_branch import FrameBranch, Represented
from fsr.model.packing import PACKERS
from fsr.model.syntax_attention import SyntaxAttention


class Output(NamedTuple):
    scores: Tensor  # (questions, options)
    states: Tensor  # (windows, pieces, encoder width): what the head read
    frames: Represented | None


class Network(nn.Module, ABC):
    state_mean: Tensor
    state_scale: Tensor

    def __init__(self, config: ModelConfig, encoder: Encoder, lexicon: Lexicon) -> None:
        super().__init__()
        if config.packer == "one-pass" and not isinstance(encoder, T5Encoder):
            raise InputError("The one-pass packer needs T5's relative positions. Set model.packer to per-option.")
        self.config = config.model_copy(update={"encoder": encoder.config})
        self.lexicon = lexicon
        self.encoder = encoder
        max_pieces = min(config.max_pieces, encoder.max_pieces)
        self.packer = PACKERS[config.packer](encoder.tokenizer, max_pieces=max_pieces, template=config.template)
        self.frames = FrameBranch(config, encoder, lexicon) if config.frames else None
        self.head = ChoiceHead(encoder_width=encoder.width, width=config.width)
        # Each feature's statistics in the training data. They stay at the identity when the states change in training.
        self.register_buffer("state_mean", torch.zeros(encoder.width))
        self.register_buffer("state_scale", torch.ones(encoder.width))

    def forward(self, batch: Batch) -> Output:
        frames, represented = (None, None) if self.frames is None else self.frames(batch, self.encoder.embeddings)
        states = self.aggregate(batch, frames)
        return Output(self.head(states, batch), states, represented)

    def standardise(self, states: Tensor) -> Tensor:
        return (states - self.state_mean) / self.state_scale

    @abstractmethod
    def aggregate(self, batch: Batch, frames: Tensor | None) -> Tensor:
        """(windows, pieces, encoder width)."""


class SSAGNet(Network):
    """alpha * H + (1 - alpha) * syntax + gate * frames, on the encoder's states H."""

    def __init__(self, config: ModelConfig, encoder: Encoder, lexicon: Lexicon) -> None:
        super().__init__(config, encoder, lexicon)
        self.syntax = (
            SyntaxAttention(encoder_width=encoder.width, width=config.width, heads=config.heads, dropout=config.dropout)
            if config.syntax
            else None
        )

    def aggregate(self, batch: Batch, frames: Tensor | None) -> Tensor:
        states = self.standardise(self.encoder.read(batch.pieces) if batch.states is None else batch.states)
        if self.syntax is not None:
            states = torch.lerp(self.syntax(states, batch.ancestor_mask), states, self.config.alpha)
        return states if frames is None else states + frames


class FSR(Network):
    """The frames join the embeddings, and the encoder reads the sum."""

    def aggregate(self, batch: Batch, frames: Tensor | None) -> Tensor:
        return self.standardise(self.encoder.read(batch.pieces, frames))


def build_network(config: ModelConfig, encoder: Encoder, lexicon: Lexicon) -> Network:
    return (SSAGNet if config.architecture == "ssag-net" else FSR)(config, encoder, lexicon)
