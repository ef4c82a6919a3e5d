"""Distil what Flan-T5's decoder knows about unanswerable questions into a few attention heads.

In its first step the decoder reads the encoder's states only through cross-attention, with queries that hardly differ
between questions. So its log odds of starting "unanswerable" are close to a sum over heads: each head's mean query
attends to the states, and the mean gradient of those odds weighs what it finds.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

from fsr.model.prompts import NO_ANSWER
from fsr.nn.decoder import Decoder, has_decoder
from fsr.nn.encoders import Encoder
from fsr.nn.encoders.files import EncoderFiles


def distil_decoder(encoder: Encoder, batches: Iterable[tuple[Tensor, Tensor]]) -> tuple[Tensor, Tensor] | None:
    """Every head's query and value, each (heads, width), or None where the encoder's files have no such decoder.

    A batch holds states, (windows, pieces, width), and which of those pieces are real.
    """
    files = EncoderFiles(encoder.config)
    if not has_decoder(files):
        return None
    decoder, first_piece = Decoder(files, "float32", torch.device("cpu")), encoder.tokenizer.spell([NO_ANSWER])[0][0]
    seen: list[tuple[Tensor, Tensor]] = []  # each layer's queries and attended states, (windows, heads, width)
    for layer in decoder.layers:
        layer.get_submodule("attention").register_forward_hook(lambda _, given, found: seen.append((given[0], found)))
    queries, values, count = [], [], 0
    for states, is_piece in batches:
        seen.clear()
        start, itself = torch.full((len(states), 1), decoder.start), torch.zeros(1, 1, dtype=torch.long)
        scores = decoder(start, itself, states.detach().requires_grad_(), is_piece=is_piece)[0][:, 0]
        others = scores.index_fill(1, torch.tensor([first_piece]), -torch.inf).logsumexp(dim=1)
        gradients = torch.autograd.grad((scores[:, first_piece] - others).sum(), [found for _, found in seen])
        queries.append(torch.cat([own for own, _ in seen], dim=1).detach().sum(dim=0))
        values.append(torch.cat(gradients, dim=1).sum(dim=0))
        count += len(states)
    return torch.stack(queries).sum(dim=0) / count, torch.stack(values).sum(dim=0) / count
