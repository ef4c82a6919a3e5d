"""Train the adapter with which Flan-T5's decoder writes short answers. The encoder and the decoder stay frozen."""

from collections.abc import Sequence
from functools import partial

import torch
from accelerate import Accelerator
from torch import Tensor, nn
from torch.nn.functional import nll_loss
from torch.nn.utils.rnn import pad_sequence

from fsr.model.prompts import MAX_WRITTEN_PIECES, PromptedDecoder
from fsr.nn.decoder import Decoder
from fsr.nn.devices import Precision
from fsr.nn.encoders.files import EncoderFiles
from fsr.nn.padding import NONE
from fsr.nn.pieces import Window
from fsr.nn.settings import EncoderConfig
from fsr.types import Item
from train import loop
from train.progress import Progress
from train.reader.states import StateCache
from train.recipe import Schedule

Lesson = tuple[Window, list[int]]  # a prompt, and its answer's pieces


class Writer(nn.Module):
    """A decoder that gives gradients, and the adapter that takes them."""

    def __init__(self, decoder: Decoder, start: dict[str, Tensor]) -> None:
        super().__init__()
        self.decoder = decoder
        self.adapter = nn.ParameterDict({name: nn.Parameter(tensor.clone()) for name, tensor in start.items()})
        for name, tensor in self.adapter.items():
            if name.endswith("down") and not tensor.any():
                nn.init.normal_(tensor, std=tensor.shape[-1] ** -0.5)

    def forward(self, states: Tensor, is_piece: Tensor, answers: Tensor) -> Tensor:
        """The loss. Each answer counts alike, so that a one-word feeling is learned as well as a long reason."""
        ids = torch.cat([torch.full_like(answers[:, :1], self.decoder.start), answers[:, :-1].clamp(min=0)], dim=1)
        steps = torch.arange(ids.shape[1])
        found, _ = self.decoder(ids, steps[:, None] - steps, states, is_piece=is_piece, adapter=dict(self.adapter))
        losses = nll_loss(found.flatten(0, 1), answers.flatten(), ignore_index=NONE, reduction="none")
        return (losses.view_as(answers).sum(dim=1) / (answers != NONE).sum(dim=1)).mean()


def train_writer(
    prompted: PromptedDecoder,
    encoder: EncoderConfig,
    items: Sequence[Item],
    states: StateCache,
    schedule: Schedule,
    accelerator: Accelerator,
    progress: Progress,
) -> None:
    """Fit `prompted.adapter` in place, on each item's first answer."""
    precision: Precision = "bfloat16" if accelerator.mixed_precision == "bf16" else "float32"
    torch.manual_seed(schedule.seed)
    writer = Writer(Decoder(EncoderFiles(encoder), precision, accelerator.device), prompted.adapter.state_dict())
    ordered = sorted(items, key=lambda item: item.story)
    answers = prompted.tokenizer.spell([_as_written(item.answers[0]) for item in ordered if item.answers])
    lessons = [
        (prompted.writing_window(item.story, item.question.text), [*ids, writer.decoder.end])
        for item, ids in zip(ordered, answers, strict=True)
        if len(ids) < MAX_WRITTEN_PIECES
    ]
    with accelerator.main_process_first():
        states.fill([window for window, _ in lessons])
    by_length = loop.group_by_length([len(ids) for _, ids in lessons], schedule.batch_size)
    groups = [[lessons[index] for index in group] for group in by_length]
    loop.fit(writer, loop.Task("Writer", groups, partial(_collate, states), _loss), schedule, accelerator, progress)
    prompted.adapter.load_state_dict(writer.adapter.state_dict())


def _as_written(answer: str) -> str:
    return " ".join(answer.split()).rstrip(" .")


def _collate(cache: StateCache, lessons: Sequence[Lesson]) -> tuple[Tensor, Tensor, Tensor]:
    states = pad_sequence([cache.read(window) for window, _ in lessons], batch_first=True)
    is_piece = torch.arange(states.shape[1]) < torch.tensor([len(window) for window, _ in lessons])[:, None]
    return states, is_piece, pad_sequence([torch.tensor(ids) for _, ids in lessons], True, NONE)


def _loss(writer: nn.Module, batch: tuple[Tensor, Tensor, Tensor]) -> Tensor:
    return writer(*batch)
