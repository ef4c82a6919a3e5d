"""What a checkpoint's config.json records."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from fsr.model.packing import Template


class Settings(BaseModel):
    """Typed settings, where a mistyped key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


def describe_invalid(error: ValidationError) -> str:
    return "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())


class EncoderConfig(Settings):
    name: str  # a Hub id or a folder
    revision: str | None = None
    frozen: bool = True


class ModelConfig(Settings):
    architecture: Literal["ssag-net", "fsr"] = "ssag-net"
    encoder: EncoderConfig
    packer: Literal["one-pass", "per-option"] = "one-pass"
    template: Template = Template()
    max_pieces: int = Field(default=1024, gt=0)
    syntax: bool = True
    frames: Literal["lua", "tlua", "fra"] | None = "fra"
    width: int = Field(default=128, gt=0)  # of both branches and the head
    heads: int = Field(default=4, gt=0)
    alpha: float = Field(default=0.5, ge=0, le=1)
    dropout: float = Field(default=0.1, ge=0, lt=1)

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        if self.width % self.heads:
            raise ValueError("width must be a multiple of heads")
        if self.architecture == "fsr" and self.syntax:
            raise ValueError("FSR has no syntax layer: set syntax to false")
        return self
