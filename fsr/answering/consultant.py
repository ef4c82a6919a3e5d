"""The decoder as one story's readings use it: on that story's shared layers, and with a pause after each pass."""

from collections.abc import Callable
from copy import deepcopy

from torch import Tensor

from fsr.model.decoder_calibration import wording_bags
from fsr.model.prompts import PromptedDecoder
from fsr.model.window_encoder import WindowEncoder
from fsr.nn.pieces import Window


class Consultant:
    def __init__(self, prompted: PromptedDecoder, windows: WindowEncoder, pause: Callable[[], None]) -> None:
        self.prompted, self._windows, self._pause = prompted, windows, pause
        self.fit = deepcopy(prompted.calibration).cpu().double()

    def encode(self, window: Window) -> Tensor:
        self._pause()
        return self._windows.read(window)

    def wording(self, question: str) -> Tensor:
        """The log probabilities that it calls for a quotation, an inference, or the gist of the whole."""
        return self.fit.weigh_wording(wording_bags([question]))[0]
