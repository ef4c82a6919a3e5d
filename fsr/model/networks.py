"""The two papers' models, which differ in where the frames join and in the syntax layer."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn

from fsr.errors import InputError
from fsr.language.lexicon import Lexicon
from fsr.model.batch import Batch
from fsr.model.calibration import Calibration
from fsr.model.choice_head import ChoiceHead, pool, truth_features
from fsr.model.config import ModelConfig
from fsr.model.frame_branch import FrameBranch, Represented
from fsr.model.packing import PACKERS
from fsr.model.span_head import SpanHead
from fsr.model.syntax_attention import SyntaxAttention
from fsr.model.verdict_head import VerdictHead
from fsr.nn.adapter import add_adapters
from fsr.nn.encoders import Encoder, T5Encoder

Branch = Literal["syntax", "frames"]


class Output(NamedTuple):
    """A head that the network lacks gives None."""

    scores: Tensor  # (questions, options)
    truths: Tensor | None  # (questions, options)
    spans: Tensor | None  # (windows, 2, pieces)
    verdicts: Tensor | None  # (questions, 3)
    states: Tensor  # (windows, pieces, encoder width): what the heads read
    frames: Represented | None

    def of_question(self, index: int, batch: Batch) -> "Output":
        """As if the batch had held only that question."""
        own, rows = slice(index, index + 1), batch.question_of_window == index
        return Output(
            self.scores[own],
            None if self.truths is None else self.truths[own],
            None if self.spans is None else self.spans[rows],
            None if self.verdicts is None else self.verdicts[own],
            self.states[rows],
            self.frames,
        )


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
        if config.adapter_rank:
            add_adapters(encoder.network, config.adapter_rank)
        max_pieces = min(config.max_pieces, encoder.max_pieces)
        self.packer = PACKERS[config.packer](encoder.tokenizer, max_pieces=max_pieces, template=config.template)
        self.frames = FrameBranch(config, encoder, lexicon) if config.frames else None
        self.head = ChoiceHead(encoder_width=encoder.width, width=config.width)
        self.truth = nn.Linear(4 * encoder.width, 1) if config.judges_options else None
        self.verdict = VerdictHead(encoder_width=encoder.width) if config.open_questions else None
        self.span = (
            SpanHead(encoder_width=encoder.width, width=config.width, dropout=config.dropout)
            if config.open_questions
            else None
        )
        self.calibration = Calibration()
        # Each feature's statistics in the training data. They stay at the identity when the states change in training.
        self.register_buffer("state_mean", torch.zeros(encoder.width))
        self.register_buffer("state_scale", torch.ones(encoder.width))

    def forward(self, batch: Batch) -> Output:
        return self.compare(batch, [None])[0]

    def compare(self, batch: Batch, switched_off: Sequence[Branch | None]) -> list[Output]:
        """An output with each of those branches off, or with None the whole network's. They share the frames' work."""
        frames = represented = None
        if self.frames is not None:
            frames, represented = self.frames(batch, self.encoder.embeddings)
        return [
            self._apply_heads(
                batch,
                self.aggregate(batch, None if branch == "frames" else frames, with_syntax=branch != "syntax"),
                represented,
            )
            for branch in switched_off
        ]

    def _apply_heads(self, batch: Batch, states: Tensor, represented: Represented | None) -> Output:
        pooled = pool(states, batch)
        truths = None if self.truth is None else self.truth(truth_features(pooled, batch.is_option))[..., 0]
        return Output(
            scores=self.head(states, pooled, batch),
            truths=truths,
            spans=None if self.span is None else self.span(states, batch.pieces.parts),
            verdicts=None if self.verdict is None else self.verdict(states, pooled.context, batch),
            states=states,
            frames=represented,
        )

    @property
    def branches(self) -> list[Branch]:
        present: dict[Branch, object] = {"syntax": self.config.syntax, "frames": self.config.frames}
        return [branch for branch, setting in present.items() if setting]

    @property
    def device(self) -> torch.device:
        return self.state_mean.device

    def standardise(self, states: Tensor) -> Tensor:
        return torch.addcdiv(-self.state_mean / self.state_scale, states, self.state_scale)

    @abstractmethod
    def aggregate(self, batch: Batch, frames: Tensor | None, *, with_syntax: bool) -> Tensor:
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

    def aggregate(self, batch: Batch, frames: Tensor | None, *, with_syntax: bool) -> Tensor:
        states = self.standardise(self.encoder.read(batch.pieces) if batch.states is None else batch.states)
        if self.syntax is not None and with_syntax:
            states = torch.lerp(self.syntax(states, batch.ancestor_mask), states, self.config.alpha)
        return states if frames is None else states + frames


class FSR(Network):
    """The frames join the embeddings, and the encoder reads the sum."""

    def aggregate(self, batch: Batch, frames: Tensor | None, *, with_syntax: bool) -> Tensor:
        return self.standardise(self.encoder.read(batch.pieces, frames))


def build_network(config: ModelConfig, encoder: Encoder, lexicon: Lexicon) -> Network:
    return (SSAGNet if config.architecture == "ssag-net" else FSR)(config, encoder, lexicon)
