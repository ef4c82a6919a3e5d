"""What a checkpoint's config.json records."""

from typing import Literal, Self

from pydantic import Field, model_validator

from fsr.model.packing import Template
from fsr.nn.settings import EncoderConfig, Settings


class ModelConfig(Settings):
    architecture: Literal["ssag-net", "fsr"] = "ssag-net"
    encoder: EncoderConfig
    adapter_rank: int = Field(default=0, ge=0)  # of low-rank adapters on a frozen encoder; 0 for none
    packer: Literal["one-pass", "per-option"] = "one-pass"
    template: Template = Template()
    max_pieces: int = Field(default=1024, gt=0)
    # If set, each option's window keeps only this much of the story: the sentences that match it best.
    story_pieces: int | None = Field(default=None, gt=0)
    # How many of a frozen T5's lowest layers read the story once for all of its questions; half of them at most.
    shared_layers: int = Field(default=0, ge=0)
    syntax: bool = True
    frames: Literal["lua", "tlua", "fra"] | None = "fra"
    word_matching: bool = False  # whether an option's score includes its word-level match with the story
    # The trainer sets these two from its data and its starting checkpoint.
    judges_options: bool = False  # whether a head scores each option on its own
    open_questions: bool = False  # whether there are span and verdict heads
    decoder: bool = False  # whether a frozen Flan-T5's decoder takes a second look, and writes answers
    writer_rank: int = Field(default=4, gt=0)  # of the adapter with which it writes
    width: int = Field(default=128, gt=0)  # of both branches and the head
    heads: int = Field(default=4, gt=0)
    alpha: float = Field(default=0.5, ge=0, le=1)
    dropout: float = Field(default=0.1, ge=0, lt=1)

    @property
    def has_fixed_states(self) -> bool:
        """Whether training leaves the encoder's states as they are."""
        return self.encoder.frozen and not self.adapter_rank and self.architecture == "ssag-net"

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        if self.width % self.heads:
            raise ValueError("width must be a multiple of heads")
        if self.architecture == "fsr" and self.syntax:
            raise ValueError("FSR has no syntax layer: set syntax to false")
        if self.encoder.recurrent and self.encoder.frozen:
            raise ValueError("a bi-LSTM starts untrained: set encoder.frozen to false")
        if self.story_pieces and (self.packer != "per-option" or self.open_questions):
            raise ValueError("story_pieces needs the per-option packer, and questions with options")
        if self.adapter_rank and not self.encoder.frozen:
            raise ValueError("adapters need a frozen encoder")
        return self
