"""Start from the best linear reading of a frozen encoder's states.

That problem is convex and takes seconds, and it leaves the loop only the branches to learn.
"""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from fsr.model.batch import Pieces
from fsr.model.choice_head import pool_options
from fsr.model.networks import Network
from train.examples import KeyedExample
from train.states import StateCache


def warm_start(network: Network, examples: Sequence[KeyedExample], cache: StateCache, *, penalty: float) -> Tensor:
    """Set the network's state statistics and linear score. Returns the L2 penalty on each weight of that score."""
    pooled, moments = [], []
    for example in examples:
        states = cache.load(example.windows)
        means, _ = pool_options(states, Pieces.pad(example.windows).parts, example.option_count)
        pooled.append(means.sum(dim=0))
        pieces = states[0, : len(example.windows[0])]
        moments.append(torch.stack([pieces.mean(dim=0), pieces.square().mean(dim=0)]))
    mean, mean_square = torch.stack(moments).mean(dim=0)
    scale = (mean_square - mean.square()).clamp(min=1e-8).sqrt()

    # Only differences between a question's options count, so the penalty is fair in units of their spread.
    centred = [(options - options.mean(dim=0)) / scale for options in pooled]
    spread = torch.cat(centred).square().mean(dim=0).sqrt().clamp(min=1e-4)
    features = pad_sequence(centred, batch_first=True) / spread
    absent = pad_sequence([torch.zeros(len(options)) for options in pooled], batch_first=True, padding_value=-torch.inf)
    keys = torch.tensor([example.key for example in examples])
    weights = torch.zeros(len(mean), requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        value = cross_entropy(features @ weights + absent, keys) + penalty * weights.square().sum()
        value.backward()
        return value

    optimizer.step(loss)
    with torch.no_grad():
        network.state_mean.copy_(mean)
        network.state_scale.copy_(scale)
        network.head.score.weight.copy_(weights / spread)
    return penalty * spread.square()
