"""The two papers' models, which differ in where the frames join and in the syntax layer."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn

from fsr.errors import InputError
from fsr.language.lexicon import Lexicon
from fsr.model.batch import Batch
from fsr.model.calibration import Calibration
from fsr.model.candidates import Candidates, Description
from fsr.model.choice_head import ChoiceHead, pool, truth_features
from fsr.model.config import ModelConfig
from fsr.model.excerpts import ExcerptPacker
from fsr.model.frame_branch import FrameBranch, Framed, Represented
from fsr.model.packing import PACKERS, Packer
from fsr.model.prompts import PromptedDecoder, can_decode
from fsr.model.span_head import SpanHead, SpanScores
from fsr.model.states import States
from fsr.model.syntax_branch import SyntaxBranch
from fsr.model.verdict_head import VerdictHead
from fsr.nn.adapter import add_adapters
from fsr.nn.encoders import Encoder, T5Encoder

Branch = Literal["syntax", "frames"]


class BatchScores(NamedTuple):
    """What the heads give for a batch. A head that the network lacks gives None."""

    options: Tensor  # (questions, options): against each other
    truths: Tensor | None  # (questions, options): each on its own
    spans: SpanScores | None
    verdicts: Tensor | None  # (questions, 3)
    states: States  # what the heads read
    frames: Represented | None

    def of_question(self, index: int, batch: Batch) -> "BatchScores":
        """As if the batch had held only that question."""
        own, rows = slice(index, index + 1), batch.question_of_window == index
        return BatchScores(
            self.options[own],
            None if self.truths is None else self.truths[own],
            None if self.spans is None else SpanScores(*(each[rows] for each in self.spans)),
            None if self.verdicts is None else self.verdicts[own],
            States(self.states.encoded[rows]),
            self.frames,
        )


class Network(nn.Module):
    """An encoder, the syntax and frame branches, and the heads that score options, spans and the verdict.

    SSAG-Net's heads read alpha * H + (1 - alpha) * (H + syntax) + gate * frames, where H is the encoder's states.
    In FSR the frames join the embeddings instead, and the encoder reads the sum.
    """

    state_mean: Tensor
    state_scale: Tensor

    def __init__(self, config: ModelConfig, encoder: Encoder, lexicon: Lexicon) -> None:
        super().__init__()
        if config.packer == "one-pass" and not isinstance(encoder, T5Encoder):
            raise InputError("The one-pass packer needs T5's relative positions. Set model.packer to per-option.")
        self.config = config.model_copy(update={"encoder": encoder.config, "decoder": can_decode(encoder, config)})
        self.lexicon = lexicon
        self.encoder = encoder
        if config.adapter_rank:
            add_adapters(encoder.network, config.adapter_rank)
        max_pieces = min(config.max_pieces, encoder.max_pieces)
        packer: Callable[..., Packer] = PACKERS[config.packer]
        if config.story_pieces:
            packer = partial(ExcerptPacker, story_pieces=config.story_pieces)
        self.packer = packer(encoder.tokenizer, max_pieces=max_pieces, template=config.template)
        self.frames = FrameBranch(config, encoder, lexicon) if config.frames else None
        self.syntax = None
        if config.syntax:
            self.syntax = SyntaxBranch(
                encoder_width=encoder.width,
                width=config.width,
                heads=config.heads,
                dropout=config.dropout,
                describes_spans=config.open_questions,
            )
        self.head = ChoiceHead(encoder_width=encoder.width, width=config.width, word_matching=config.word_matching)
        self.truth = nn.Linear(4 * encoder.width, 1) if config.judges_options else None
        self.verdict = VerdictHead(encoder_width=encoder.width) if config.open_questions else None
        self.span = (
            SpanHead(encoder_width=encoder.width, width=config.width, dropout=config.dropout)
            if config.open_questions
            else None
        )
        self.calibration = Calibration()
        self.decoder = PromptedDecoder(encoder, config, max_pieces) if self.config.decoder else None
        # Each feature's statistics in the training data. They stay at the identity when the states change in training.
        self.register_buffer("state_mean", torch.zeros(encoder.width))
        self.register_buffer("state_scale", torch.ones(encoder.width))

    def forward(self, batch: Batch) -> BatchScores:
        return self.compare(batch, [None])[0]

    def compare(self, batch: Batch, switched_off: Sequence[Branch | None]) -> list[BatchScores]:
        """The scores with each of those branches off, or for None with all on. They share the branches' work."""
        embeddings = self.encoder.embeddings
        if self.config.architecture == "fsr":
            framed = None if self.frames is None else self.frames(batch, embeddings, None)
            kept = [None if branch == "frames" else framed for branch in switched_off]
            return [self._score(batch, States(self._encode(batch, each)), each, False) for each in kept]

        encoded, added = self._encode(batch, None), {}
        if self.syntax is not None:
            added["syntax"] = self.syntax(encoded, batch), (1 - self.config.alpha) * self.syntax.widen.weight
        framed = None
        if self.frames is not None:
            framed = self.frames(batch, embeddings, encoded)
            added["frames"] = framed.pieces, self.frames.gate * self.frames.widen.weight
        return [
            self._score(
                batch,
                States(encoded, [each for name, each in added.items() if name != branch]),
                None if branch == "frames" else framed,
                branch != "syntax",
            )
            for branch in switched_off
        ]

    @property
    def branches(self) -> list[Branch]:
        present: dict[Branch, object] = {"syntax": self.config.syntax, "frames": self.config.frames}
        return [branch for branch, setting in present.items() if setting]

    @property
    def device(self) -> torch.device:
        return self.state_mean.device

    def _encode(self, batch: Batch, framed: Framed | None) -> Tensor:
        """The standardised states. In mixed precision they are cast once, and not by each product that reads them."""
        added = None if self.frames is None or framed is None else self.frames.widen(self.frames.gate * framed.pieces)
        states = self.encoder.read(batch.pieces, added) if batch.states is None else batch.states
        kind = self.device.type
        dtype = torch.get_autocast_dtype(kind) if torch.is_autocast_enabled(kind) else torch.float32
        shift, scale = (-self.state_mean / self.state_scale).to(dtype), self.state_scale.reciprocal().to(dtype)
        return torch.addcmul(shift, states.to(dtype), scale)

    def _score(self, batch: Batch, states: States, framed: Framed | None, with_syntax: bool) -> BatchScores:
        def describe(candidates: Candidates) -> list[Description]:
            views = []
            if self.syntax and self.syntax.subtree and with_syntax:
                views.append(self.syntax.subtree(candidates, batch))
            if self.frames and self.frames.boundaries and framed:
                views.append(self.frames.boundaries(candidates, batch, framed.spans))
            return views

        pooled = pool(states, batch)
        return BatchScores(
            options=self.head(states, pooled, batch),
            truths=None if self.truth is None else self.truth(truth_features(pooled, batch.is_option))[..., 0],
            spans=None if self.span is None else self.span(states, batch, describe),
            verdicts=None if self.verdict is None else self.verdict(states, pooled.context, batch),
            states=states,
            frames=None if framed is None else framed.represented,
        )
