"""Distil what Flan-T5's decoder knows about unanswerable questions into a few attention heads.

In its first step the decoder reads the encoder's states only through cross-attention, with queries that hardly differ
between questions. So its log odds of starting "unanswerable" are close to a sum over heads: each head's mean query
attends to the states, and the mean gradient of those odds weighs what it finds.
"""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor
from torch.nn.functional import gelu, linear, rms_norm

from fsr.nn.encoders import Encoder
from fsr.nn.encoders.files import EncoderFiles

NO_ANSWER = "unanswerable"


def distil_decoder(encoder: Encoder, batches: Iterable[tuple[Tensor, Tensor]]) -> tuple[Tensor, Tensor] | None:
    """Every head's query and value, each (heads, width), or None where the encoder's files have no such decoder.

    A batch holds states, (windows, pieces, width), and which of those pieces are real.
    """
    files = EncoderFiles(encoder.config)
    if "lm_head.weight" not in files.tensors or files.hf_config.get("feed_forward_proj") != "gated-gelu":
        return None
    first_piece = encoder.tokenizer.spell([NO_ANSWER])[0][0]
    queries, values, count = [], [], 0
    for states, is_piece in batches:
        logits, own_queries, attended = _first_step(files, states, is_piece)
        others = logits.index_fill(1, torch.tensor([first_piece]), -torch.inf).logsumexp(dim=1)
        gradients = torch.autograd.grad((logits[:, first_piece] - others).sum(), attended)
        queries.append(torch.cat(own_queries, dim=1).detach().sum(dim=0))
        values.append(torch.cat(gradients, dim=1).sum(dim=0))
        count += len(states)
    return torch.stack(queries).sum(dim=0) / count, torch.stack(values).sum(dim=0) / count


def _first_step(files: EncoderFiles, states: Tensor, is_piece: Tensor) -> tuple[Tensor, list[Tensor], list[Tensor]]:
    """The logits, and each layer's queries and attended states, (windows, heads, width).

    The key and value matrices are applied to the query and to the attended state, which spares projecting every piece.
    """
    heads, width = files.hf_config["num_heads"], states.shape[-1]

    def weights(prefix: str) -> Callable[[str], Tensor]:
        return lambda name: files.tensors[f"{prefix}{name}.weight"].float()

    def norm(hidden: Tensor, weight: Tensor) -> Tensor:
        return rms_norm(hidden, [width], weight, files.hf_config["layer_norm_epsilon"])

    top = weights("")
    hidden = top("shared")[files.hf_config["decoder_start_token_id"]].repeat(len(states), 1).requires_grad_()
    queries, attended = [], []
    for layer in range(files.hf_config["num_decoder_layers"]):
        own, cross, feed = (weights(f"decoder.block.{layer}.layer.{part}.") for part in range(3))
        itself = linear(norm(hidden, own("layer_norm")), own("SelfAttention.v"))
        hidden = hidden + linear(itself, own("SelfAttention.o"))
        keys, values = (cross(f"EncDecAttention.{name}").view(heads, -1, width) for name in "kv")
        query = linear(norm(hidden, cross("layer_norm")), cross("EncDecAttention.q")).unflatten(-1, (heads, -1))
        queries.append(torch.einsum("bhd,hdw->bhw", query, keys))
        attended.append((queries[-1] @ states.mT).masked_fill(~is_piece[:, None], -torch.inf).softmax(dim=-1) @ states)
        found = torch.einsum("bhw,hdw->bhd", attended[-1], values).flatten(1)
        hidden = hidden + linear(found, cross("EncDecAttention.o"))
        gate, inner = (linear(norm(hidden, feed("layer_norm")), feed(f"DenseReluDense.wi_{part}")) for part in "01")
        hidden = hidden + linear(gelu(gate, approximate="tanh") * inner, feed("DenseReluDense.wo"))
    return linear(norm(hidden, top("decoder.final_layer_norm")), top("lm_head")), queries, attended
