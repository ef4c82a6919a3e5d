"""Predicates that the shipped parser must find, and which of their words evoke the frame."""

import pytest


@pytest.mark.parametrize(
    ("text", "frame", "target"),
    [
        ("The vase was broken by Tom.", "Cause_to_fragment", ["broken"]),
        ("The door was opened by the wind.", "Closure", ["opened"]),
        ("The shirt was torn by the dog.", "Cause_to_fragment", ["torn"]),
        ("Sue put her coat on.", "Dressing", ["put", "on"]),
    ],
)
def test_passives_and_split_verbs_get_their_frame(annotator, text, frame, target):
    found = {each.name: each for each in annotator.annotate([text])[0].frames}
    assert [text[word.start : word.end] for word in found[frame].target] == target
