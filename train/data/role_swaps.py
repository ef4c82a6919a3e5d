"""Rule-made pairs of stories that differ only in who does what to whom, to test a reader on roles alone."""

import random

from fsr.types import Item, Question

ROLE_SWAP = "role-swapped"
NAMES = ["Tom", "Sam", "Ada", "Nila", "Ravi", "Mo", "Pia", "Ben", "Lena", "Omar"]
# Each has the same form in the past and the participle.
VERBS = {"chased": "chase", "helped": "help", "followed": "follow", "pushed": "push", "warned": "warn", "paid": "pay"}
SENTENCES = [
    "{agent} {verb} {patient} while {other} watched.",
    "{patient} was {verb} by {agent} while {other} watched.",
    "It was {patient} that {agent} {verb}, said {other}.",
    "{patient}, whom {agent} had {verb}, waved to {other}.",
    "{agent}, who was standing behind {other}, {verb} {patient}.",
    "{other} met {patient}, who had been {verb} by {agent}.",
    "{agent} {verb} {patient}, and then {patient} {verb} {other}.",
    "{other} was {verb} by {patient} after {patient} was {verb} by {agent}.",
]


def make_role_swaps() -> list[Item]:
    """For each sentence and verb, two stories with the names exchanged, each asked about from both sides."""
    generator, items = random.Random(0), []
    for sentence in SENTENCES:
        for verb, base in VERBS.items():
            one, two, other = generator.sample(NAMES, 3)
            for agent, patient in ((one, two), (two, one)):
                story = sentence.format(agent=agent, patient=patient, other=other, verb=verb)
                for asked, answer in ((f"Who {verb} {patient}?", agent), (f"Whom did {agent} {base}?", patient)):
                    items.append(Item(story, Question(asked), answers=(answer,), kind=ROLE_SWAP))
    return items
