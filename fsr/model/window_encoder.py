"""Encoder states window by window: without padding, and the same whatever else is asked."""

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from fsr.model.config import ModelConfig
from fsr.nn.encoders import Encoder, T5Encoder
from fsr.nn.encoders.t5 import EncodedStory
from fsr.nn.pieces import STORY, Pieces, Window

PASSAGES_KEPT = 4


class WindowEncoder:
    """Keeps the shared layers' work on the latest passages. It is for a config whose states are fixed."""

    def __init__(self, encoder: Encoder, config: ModelConfig) -> None:
        self._encoder = encoder
        self.depth = 0
        if isinstance(encoder, T5Encoder) and config.packer == "one-pass":
            self.depth = min(config.shared_layers, len(encoder.network.layers) // 2)
        self._stories: dict[bytes, EncodedStory] = {}

    @torch.no_grad()
    def read(self, window: Window) -> Tensor:
        """(pieces, width)."""
        encoder = self._encoder
        if not (self.depth and isinstance(encoder, T5Encoder)):
            return encoder.read(Pieces.pad([window]).to(encoder.embeddings.weight.device))[0]
        key = window.ids[window.parts == STORY].numpy().tobytes()
        story = self._stories.pop(key) if key in self._stories else encoder.read_story(window, self.depth)
        self._stories[key] = story
        if len(self._stories) > PASSAGES_KEPT:
            del self._stories[next(iter(self._stories))]
        return encoder.read_after(story, window)

    def read_all(self, windows: list[Window]) -> Tensor:
        return pad_sequence([self.read(window) for window in windows], batch_first=True)
