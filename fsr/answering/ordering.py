"""Questions about the order of events: put them in order, or choose the first, the last or the next."""

from itertools import pairwise

import torch
from torch import Tensor
from torch.nn.functional import one_hot

from fsr.answering.timeline import Timeline
from fsr.wording.choosing import Moment

# The timeline's probability for an option is mixed with this much of an even one, since it may misread the question.
DOUBT = 0.2
NEARNESS = 0.6  # what an event's chance of being the next is multiplied by for each sentence in between


def order_events(timeline: Timeline) -> tuple[list[int], float]:
    """The options in sequence, and the probability that each comes before the next."""
    before = timeline.precedence()[1:, 1:]
    likeliest = one_hot(timeline.probabilities.argmax(dim=1), len(timeline.sentences)).double()
    leads = timeline._replace(probabilities=likeliest).precedence()[1:, 1:].round().sum(dim=1)
    order = leads.argsort(descending=True, stable=True).tolist()
    return order, float(torch.stack([before[pair] for pair in pairwise(order)]).prod()) if len(order) > 1 else 1.0


def weigh_orders(timeline: Timeline, orders: list[tuple[int, ...]]) -> Tensor:
    """The probability of each order of the options, among those given."""
    before = timeline.precedence()[1:, 1:].clamp(0.02, 0.98).log()
    return torch.stack([before[list(each)][:, list(each)].triu(diagonal=1).sum() for each in orders]).softmax(dim=0)


def weigh_moment(timeline: Timeline, moment: Moment) -> Tensor:
    """Each option's log probability of being that event. "Before" and "after" count from the question's own event."""
    told = timeline.told[1:]
    if moment in ("first", "last"):
        before = timeline.precedence()[1:, 1:]
        is_beaten = (before.T if moment == "first" else before).fill_diagonal_(0)
        chances = told * (1 - told * is_beaten).prod(dim=1)
    else:
        places = torch.arange(len(timeline.sentences))
        steps = (places - places[:, None]) * (1 if moment == "after" else -1)
        nearness = torch.where(steps > 0, NEARNESS ** (steps - 1.0), 0.5 * (steps == 0)).double()
        chances = told * (timeline.probabilities[0] @ nearness @ timeline.probabilities[1:].T)
    return (chances + DOUBT / len(chances)).log().log_softmax(dim=0)
