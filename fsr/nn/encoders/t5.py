"""T5 as an encoder, whose lowest layers can read a story once for all of its questions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from fsr.nn.devices import Precision, has_bfloat16
from fsr.nn.encoders.base import Encoder, linear
from fsr.nn.encoders.files import EncoderFiles
from fsr.nn.encoders.int8 import cached_linears
from fsr.nn.encoders.t5_stack import PROJECTIONS, Stack, StackTensors
from fsr.nn.pieces import STORY, Pieces, Window

# What the shared layers read after the story, where its question will stand. With nothing there, twice as much of
# the final states changes.
STAND_IN = "Question: What happened? OPTIONS: - a - b"


class EncodedStory(NamedTuple):
    """A story after the shared layers."""

    states: Tensor
    keys_and_values: Sequence[Tensor]  # one for each shared layer


class T5Encoder(Encoder):
    network: Stack

    def __init__(self, files: EncoderFiles, precision: Precision) -> None:
        tensors = StackTensors(files.tensors, "encoder.")
        dtype = torch.bfloat16 if precision == "bfloat16" else torch.float32

        def tensor(name: str) -> Tensor:
            if name not in tensors:
                raise files.lacks(name)
            return tensors.joined(name).to(dtype)

        if precision == "int8":
            names = [f"layers.{index}.{name}" for index in range(files.hf_config["num_layers"]) for name in PROJECTIONS]
            # GELU's erf form is three times as fast as its tanh form, and differs by far less than int8 rounds away.
            hf_config = dict(files.hf_config)
            if hf_config.get("feed_forward_proj") == "gated-gelu":
                hf_config["feed_forward_proj"] = "gated-erf-gelu"
            stack = Stack(hf_config, tensor, cached_linears(files, "int8.safetensors", names, tensor))
        else:
            stack = Stack(files.hf_config, tensor, lambda name: linear(tensor(name)))
        super().__init__(stack, files, precision)
        # Beside int8 products, float32 attention would be a third of the time on a processor that has bf16.
        self._attention_dtype = torch.bfloat16 if precision == "int8" and has_bfloat16(torch.device("cpu")) else dtype
        self.identity += f"-{self._attention_dtype}"
        self._stand_in = [*self.tokenizer.spell([STAND_IN])[0], self.tokenizer.closing]

    @property
    def embeddings(self) -> nn.Embedding:
        return self.network.embeddings

    def forward(self, embedded: Tensor, pieces: Pieces) -> Tensor:
        return self._finish(self.network.dropout(embedded), self._bias(pieces), first_layer=0)

    def read_story(self, window: Window, depth: int) -> EncodedStory:
        """The part of the work on `window` that is the same for every question: its story, in `depth` layers."""
        story = window.ids[window.parts == STORY]
        ids = torch.cat([story, torch.tensor(self._stand_in)])[None].to(self.embeddings.weight.device)
        positions = torch.arange(ids.shape[1], device=ids.device)[None]
        states, bias = self.embeddings(ids), self._bias(Pieces(ids, torch.full_like(ids, STORY), positions))
        keys_and_values = []
        for layer in self.network.layers[:depth]:
            states, own = layer(states, bias)
            keys_and_values.append(own[:, :, :, : len(story)].contiguous())
        return EncodedStory(states[:, : len(story)], keys_and_values)

    def read_after(self, story: EncodedStory, window: Window) -> Tensor:
        """(pieces, width). In the shared layers the question sees the story, and only above them is it seen by it."""
        pieces = Pieces.pad([window]).to(story.states.device)
        size, bias = story.states.shape[1], self._bias(pieces)
        states, own_bias = self.embeddings(pieces.ids[:, size:]), bias[:, :, size:].contiguous()
        for layer, earlier in zip(self.network.layers, story.keys_and_values, strict=False):
            states, _ = layer(states, own_bias, earlier)
        joined = torch.cat([story.states, states], dim=1)
        return self._finish(joined, bias, first_layer=len(story.keys_and_values))[0].float()

    def _bias(self, pieces: Pieces) -> Tensor:
        return self.network.position_bias(pieces, self._attention_dtype)

    def _finish(self, states: Tensor, bias: Tensor, *, first_layer: int) -> Tensor:
        for layer in self.network.layers[first_layer:]:
            states, _ = layer(states, bias)
        return self.network.dropout(self.network.final_norm(states))
