"""What a frame parser's config.json records."""

from pydantic import Field

from fsr.nn.settings import EncoderConfig, Settings


class Thresholds(Settings):
    """The probability that each decision needs."""

    target: float = 0.4  # that the words are a target
    plain_frame: float = 0.9  # of a frame against all of FrameNet's, from which `plain_target` is enough
    plain_target: float = 0.1
    frame: float = 0.5  # of the frame, against the word's other frames and any unlisted sense
    listed_share: float = 0.15  # of a word's listed frames against all, at which an unlisted sense is as likely
    inferred: float = 0.05  # of an unlisted word's inferred frame, against all
    alternative: float = 0.2  # of another listed frame, to be named beside the chosen one
    role: float = 0.3


class ParserConfig(Settings):
    encoder: EncoderConfig
    adapter_rank: int = Field(default=48, gt=0)
    width: int = Field(default=256, gt=0, multiple_of=2)
    dropout: float = Field(default=0.2, ge=0, lt=1)
    thresholds: Thresholds = Thresholds()
