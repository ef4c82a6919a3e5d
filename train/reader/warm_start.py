"""Start from the best linear reading of a frozen encoder's states.

That problem is convex and takes seconds. The loop then trains the branches and the span head, and moves these slowly.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import linear
from torch.nn.utils.rnn import pad_sequence

from fsr.model.choice_head import Pooled, pool, truth_features
from fsr.model.networks import Network
from fsr.model.states import States
from fsr.model.verdict_head import PROBES, VerdictHead, probe
from fsr.nn.padding import NONE
from fsr.nn.pieces import PADDING
from train.reader.convex import minimise
from train.reader.distillation import distil_decoder
from train.reader.examples import Batcher, KeyedExample, Keys
from train.reader.losses import class_loss, truth_loss
from train.recipe import ReaderRecipe

# The linear heads are fitted to at most this many questions of each kind, which keeps their features in memory.
MAX_QUESTIONS = 8_000
DISTILLED_QUESTIONS, AT_ONCE = 256, 32
PROBE_PENALTY = 0.01

Penalised = tuple[nn.Linear, Tensor]  # a head, and the L2 penalty on each of its inputs' weights


class Summary(NamedTuple):
    pooled: Pooled
    moments: Tensor  # (2, width): the mean of the states, and of their squares


class WarmStart:
    def __init__(self, batcher: Batcher, recipe: ReaderRecipe) -> None:
        self._batcher, self._recipe = batcher, recipe
        self._summaries: dict[int, tuple[KeyedExample, Summary]] = {}
        self._probes: tuple[Tensor, Tensor] | None = None

    def __call__(self, network: Network, examples: Sequence[KeyedExample]) -> list[Penalised]:
        """Set the network's state statistics and its linear heads."""
        choices = _sample([each for each in examples if each.option_count], MAX_QUESTIONS)
        opens = _sample([each for each in examples if each.verdict != NONE], MAX_QUESTIONS)
        mean, mean_square = torch.stack([self._summary(each).moments for each in choices + opens or examples]).mean(
            dim=0
        )
        scale = (mean_square - mean.square()).clamp(min=1e-8).sqrt()
        network.state_mean.copy_(mean)
        network.state_scale.copy_(scale)
        fitted = self._fit_options(network, choices, mean, scale) if choices else []
        if network.verdict is not None and opens:
            self._place_probes(network, network.verdict, opens, scale)
            fitted.append(self._fit_verdict(network.verdict, opens, mean, scale))
        return fitted

    def _fit_options(
        self, network: Network, examples: Sequence[KeyedExample], mean: Tensor, scale: Tensor
    ) -> list[Penalised]:
        keys = Keys.of(examples)
        options = pad_sequence([(self._summary(each).pooled.options[0] - mean) / scale for each in examples], True)
        is_option = torch.arange(options.shape[1]) < torch.tensor([each.option_count for each in examples])[:, None]
        features = truth_features(Pooled(options, self._contexts(examples, mean, scale)), is_option)
        absent = torch.zeros(is_option.shape).masked_fill(~is_option, -torch.inf)

        def between(scores: Tensor) -> Tensor:
            return class_loss(scores[..., 0] + absent, keys.options)

        def alone(odds: Tensor) -> Tensor:
            return truth_loss(odds[..., 0], keys.truths, is_option)

        differences = features[..., : len(mean)]  # only they count between options
        fitted = [_fit(network.head.score, differences, differences[is_option], between, self._recipe.score_penalty)]
        if network.truth is not None:
            fitted.append(_fit(network.truth, features, features[is_option], alone, self._recipe.truth_penalty))
        return fitted

    def _place_probes(
        self, network: Network, head: VerdictHead, examples: Sequence[KeyedExample], scale: Tensor
    ) -> None:
        """The decoder's heads that vary most between questions. They read no label, so one set serves every fold."""
        if self._probes is None:
            batches = list(self._batches(_sample(examples, DISTILLED_QUESTIONS)))
            heads = distil_decoder(network.encoder, ((states, parts != PADDING) for states, parts in batches))
            if heads is None or len(heads[0]) < PROBES:
                return
            spread = torch.cat([probe(States(states), parts, *heads) for states, parts in batches]).std(
                dim=0, correction=0
            )
            self._probes = heads[0][spread.topk(PROBES).indices], heads[1][spread.topk(PROBES).indices]
        with torch.no_grad():
            head.queries.copy_(self._probes[0] * scale)
            head.values.copy_(nn.functional.normalize(self._probes[1] * scale))

    def _fit_verdict(
        self, head: VerdictHead, examples: Sequence[KeyedExample], mean: Tensor, scale: Tensor
    ) -> Penalised:
        queries, values = head.queries.detach().cpu(), head.values.detach().cpu()
        found = [
            probe(States((states - mean) / scale), parts, queries, values) for states, parts in self._batches(examples)
        ]
        features = torch.cat([torch.cat(found), self._contexts(examples, mean, scale)], dim=1)
        penalty = torch.full([features.shape[1]], self._recipe.verdict_penalty)
        penalty[:PROBES] = PROBE_PENALTY
        verdicts = Keys.of(examples).verdicts
        return _fit(head.score, features, features, lambda scores: class_loss(scores, verdicts), penalty)

    def _batches(self, examples: Sequence[KeyedExample]) -> Iterator[tuple[Tensor, Tensor]]:
        for start in range(0, len(examples), AT_ONCE):
            states, layout = self._batcher.load(examples[start : start + AT_ONCE])
            yield states, layout.pieces.parts

    def _contexts(self, examples: Sequence[KeyedExample], mean: Tensor, scale: Tensor) -> Tensor:
        return (torch.cat([self._summary(each).pooled.context for each in examples]) - mean.repeat(2)) / scale.repeat(2)

    def _summary(self, example: KeyedExample) -> Summary:
        if id(example) not in self._summaries:
            states, layout = self._batcher.load([example])
            pieces = states[0, layout.pieces.parts[0] != PADDING]
            moments = torch.stack([pieces.mean(dim=0), pieces.square().mean(dim=0)])
            self._summaries[id(example)] = example, Summary(pool(States(states), layout), moments)
        return self._summaries[id(example)][1]


def _sample(examples: Sequence[KeyedExample], size: int) -> list[KeyedExample]:
    return list(examples) if len(examples) <= size else random.Random(0).sample(examples, size)


def _fit(
    head: nn.Linear, features: Tensor, real: Tensor, loss: Callable[[Tensor], Tensor], penalty: float | Tensor
) -> Penalised:
    """The penalty is in units of each feature's spread in the `real` rows, which makes it fair between them."""
    centre, spread = real.mean(dim=0), real.std(dim=0, correction=0).clamp(min=1e-4)
    scaled = (features - centre) / spread
    weight, bias = torch.zeros(head.weight.shape), torch.zeros(head.out_features)
    minimise(lambda: loss(linear(scaled, weight, bias)) + (penalty * weight.square()).sum(), [weight, bias])
    with torch.no_grad():
        head.weight.copy_(weight / spread)
        if head.bias is not None:
            head.bias.copy_(bias - weight / spread @ centre)
    return head, (penalty * spread.square()).to(head.weight.device)
