"""The frame branch against plain loops over FSR's equations, on the real lexicon."""

import pytest
import torch

TARGETS = [("Commerce_buy", "buy.v"), ("Food", "cookie.n"), ("Animals", "squirrel.n"), ("Intentionally_act", "do.v")]


def weighted_sum(query, vectors):
    if not vectors:
        return torch.zeros_like(query)
    scores = [torch.exp((query @ vector).double()) for vector in vectors]
    return sum((score / sum(scores)).float() * vector for score, vector in zip(scores, vectors, strict=True))


def by_loops(representation, target, context, vectors, lexicon):
    frame = lexicon.units[target].frame
    members = lexicon.units_of_frame[frame]
    if representation == "lua":  # Eq. 1
        return sum(vectors[unit] for unit in members) / len(members)
    t = 3 * (vectors[target] + context) / (vectors[target] + context).norm()
    own = t + weighted_sum(t, [vectors[unit] for unit in members if unit != target])  # Eq. 2-3
    if representation == "tlua":
        return own
    related = [lexicon.units_of_frame[name] for name in lexicon.related_frames(frame)]
    related = [weighted_sum(t, [vectors[unit] for unit in units]) for units in related if units]
    return own + weighted_sum(own, related)  # Eq. 4-5


@pytest.mark.parametrize("representation", ["lua", "tlua", "fra"])
@torch.no_grad()
def test_agrees_with_loops(network, representation, monkeypatch):
    lexicon, branch, embeddings = network.lexicon, network.frames, network.encoder.embeddings
    monkeypatch.setattr(branch, "representation", representation)
    listed = lexicon.units[: lexicon.listed_units]
    alone = next(index for index, unit in enumerate(listed) if len(lexicon.units_of_frame[unit.frame]) == 1)
    unrelated = next(index for index, unit in enumerate(listed) if not lexicon.links[unit.frame])
    targets = [*(lexicon.unit_index[pair] for pair in TARGETS), alone, unrelated]
    vectors = branch._embed(branch._spell([unit.lemma for unit in network.lexicon.units]), embeddings)
    states = torch.randn(len(targets), network.encoder.width, generator=torch.Generator().manual_seed(0))
    pairs = zip(targets, branch.context(states), strict=True)
    expected = torch.stack([by_loops(representation, *pair, vectors, lexicon) for pair in pairs])
    for is_learning in (False, True):  # training embeds only the units that it needs
        with torch.set_grad_enabled(is_learning):
            found = branch.represent(torch.tensor(targets), embeddings, states).vectors
        torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)
