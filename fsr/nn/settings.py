"""The base of every config and recipe, and the settings that name an encoder."""

from pydantic import BaseModel, ConfigDict, ValidationError


class Settings(BaseModel):
    """Typed settings, where a mistyped key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


def describe_invalid(error: ValidationError) -> str:
    return "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())


class EncoderConfig(Settings):
    name: str  # a Hub id or a folder
    revision: str | None = None
    frozen: bool = True
    recurrent: bool = False  # a new bi-LSTM on this encoder's piece embeddings, in place of its layers
