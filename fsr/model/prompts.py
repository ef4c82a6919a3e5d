"""What Flan-T5's decoder is asked, and in which words. Most prompts follow tasks that it was instruction-tuned on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice
from string import ascii_uppercase
from typing import NamedTuple

import torch
from torch import Tensor, nn

from fsr.model.config import ModelConfig
from fsr.model.decoder_calibration import DecoderCalibration
from fsr.model.packing import OnePassPacker, Template
from fsr.nn.decoder import Decoder, adapter_shapes, has_decoder
from fsr.nn.encoders import Encoder
from fsr.nn.encoders.files import EncoderFiles
from fsr.nn.pieces import Pieces, Window

NO_ANSWER = "unanswerable"
MAX_WRITTEN_PIECES = 28
LONGEST_CLAIM = 400  # characters
PROMPT_ROOM = 64  # pieces that a prompt may add to a window of the greatest length
_ARTICLE = "Read the article and select the best answer. Article: {story}"
_CHOOSE = "Question: {question} Options: {options} Answer:"
_JUDGE = (
    'Question: "{question}" Response: "{option}" Does the response correctly answer the question? OPTIONS: - no - yes'
)
_VERDICTS = ("Yes", "No", "It's impossible to say")
_VERIFY = "Question: {question} OPTIONS: - " + " - ".join(_VERDICTS)
_ENTAIL = "Premise: {premise} Hypothesis: {hypothesis} Does the premise entail the hypothesis? OPTIONS: - yes - no"
_WRITE = "Answer in your own words, in a few words: {question}"

Encode = Callable[[Window], Tensor]


def can_decode(encoder: Encoder, config: ModelConfig) -> bool:
    """Whether the decoder is asked for, and its encoder is the one that it was trained with."""
    is_wanted = config.decoder and config.has_fixed_states and config.packer == "one-pass"
    return is_wanted and has_decoder(EncoderFiles(encoder.config))


class Written(NamedTuple):
    text: str
    log_probability: float
    pieces: int


class PromptedDecoder(nn.Module):
    """Holds the writer's adapter and the decoder's calibration. The decoder itself is loaded when first needed.

    A method's `encode` gives a window's states, and may keep a story's lowest layers between calls.
    """

    def __init__(self, encoder: Encoder, config: ModelConfig, max_pieces: int) -> None:
        super().__init__()
        files = EncoderFiles(encoder.config)
        self.tokenizer = encoder.tokenizer
        self.calibration = DecoderCalibration()
        self.adapter = nn.Module()
        for name, shape in adapter_shapes(files.hf_config, config.writer_rank).items():
            self.adapter.register_buffer(name, torch.zeros(shape))
        self._packer = OnePassPacker(
            encoder.tokenizer, max_pieces=max_pieces + PROMPT_ROOM, template=Template(open_question="")
        )
        # In lists, so that they are not submodules, whose tensors a checkpoint would hold.
        self._shared = [encoder]
        self._loaded: list[Decoder] = []

    def load(self) -> Decoder:
        if not self._loaded:
            [encoder] = self._shared
            embeddings = encoder.embeddings.weight
            self._loaded = [Decoder(EncoderFiles(encoder.config), encoder.precision, embeddings.device, embeddings)]
        return self._loaded[0]

    def score_texts(self, states: Tensor, texts: Sequence[str]) -> list[Tensor]:
        """The log probability of each piece of each text as the answer, and of its ending there."""
        return self.load().score(states, [[*ids, self.load().end] for ids in self.tokenizer.spell(texts)])

    def choose(self, story: str, question: str, options: Sequence[str]) -> Tensor:
        """Each option's log probability, from a pass of its own with lettered options."""
        letters = ascii_uppercase[: len(options)]
        listed = " ".join(f"{letter}: {option}" for letter, option in zip(letters, options, strict=True))
        prompt = _CHOOSE.format(question=question, options=listed)
        return self._weigh_words(self._read_whole(_ARTICLE.format(story=story), prompt), letters)

    def entails(self, premise: str, hypothesis: str) -> float:
        """The log odds that one short text entails another."""
        prompt = _ENTAIL.format(premise=premise[-LONGEST_CLAIM:], hypothesis=hypothesis[-LONGEST_CLAIM:])
        yes, no = self._weigh_words(self._read_whole("", prompt), ["yes", "no"])
        return float(yes - no)

    def judge(self, encode: Encode, story: str, question: str, option: str) -> float:
        """The log odds that an option is right, whatever the others are."""
        states = encode(self._pack(story, _JUDGE.format(question=question, option=option)))
        yes, no = self._weigh_words(states, ["yes", "no"])
        return float(yes - no)

    def verify(self, encode: Encode, story: str, question: str) -> Tensor:
        """The log probabilities of yes, of no, and of the story not saying."""
        states = encode(self._pack(story, _VERIFY.format(question=question)))
        return torch.stack([each.sum() for each in self.score_texts(states, _VERDICTS)]).double().log_softmax(dim=0)

    def writing_window(self, story: str, question: str) -> Window:
        return self._pack(story, _WRITE.format(question=question))

    def write(self, encode: Encode, story: str, question: str) -> Written:
        """A short answer in the decoder's own words, decoded greedily."""
        steps = self.load().write(encode(self.writing_window(story, question)), self.adapter.state_dict())
        ids, scores = zip(*islice(steps, MAX_WRITTEN_PIECES), strict=True)
        return Written(self.tokenizer.join(ids).strip(), sum(scores), len(ids))

    def _pack(self, story: str, prompt: str) -> Window:
        return self._packer.pack(story, prompt, ())[0]

    @torch.inference_mode()
    def _read_whole(self, story: str, prompt: str) -> Tensor:
        """The states with no shared layers, as the model was trained to give them."""
        [encoder] = self._shared
        return encoder.read(Pieces.pad([self._pack(story, prompt)]).to(encoder.embeddings.weight.device))[0]

    def _weigh_words(self, states: Tensor, words: Sequence[str]) -> Tensor:
        """Log probabilities among words that differ in their first piece."""
        scores = self.load().score(states, [ids[:1] for ids in self.tokenizer.spell(words)])
        return torch.cat(scores).double().log_softmax(dim=0)
