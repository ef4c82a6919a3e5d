"""What the page calls models and dependency relations."""

from collections.abc import Sequence

from fsr.model.checkpoint import SHIPPED

_OFFERS = dict(zip(SHIPPED, ("More accurate", "Faster"), strict=True))

# The labels of spaCy's English parser, in the words of a school grammar. They must be short to fit under a word.
RELATIONS = {
    "ROOT": "root",
    "acl": "clause",
    "acomp": "description",
    "advcl": "clause",
    "advmod": "adverb",
    "agent": "doer",
    "amod": "adjective",
    "appos": "renaming",
    "attr": "description",
    "aux": "helper",
    "auxpass": "helper",
    "case": "possessive",
    "cc": "joiner",
    "ccomp": "clause",
    "compound": "compound",
    "conj": "joined",
    "csubj": "subject",
    "csubjpass": "subject",
    "dative": "receiver",
    "dep": "other",
    "det": "determiner",
    "dobj": "object",
    "expl": "filler",
    "intj": "exclamation",
    "mark": "joiner",
    "meta": "aside",
    "neg": "negation",
    "nmod": "modifier",
    "npadvmod": "adverb",
    "nsubj": "subject",
    "nsubjpass": "subject",
    "nummod": "number",
    "oprd": "description",
    "parataxis": "aside",
    "pcomp": "object",
    "pobj": "object",
    "poss": "owner",
    "preconj": "joiner",
    "predet": "determiner",
    "prep": "preposition",
    "prt": "particle",
    "punct": "punctuation",
    "quantmod": "modifier",
    "relcl": "clause",
    "xcomp": "clause",
}
# What stands for a name that has no room under its word.
ABBREVIATIONS = {
    "adjective": "adj",
    "adverb": "adv",
    "compound": "comp",
    "description": "descr",
    "determiner": "det",
    "modifier": "mod",
    "negation": "neg",
    "number": "num",
    "object": "obj",
    "possessive": "poss",
    "preposition": "prep",
    "subject": "subj",
}


def name_models(models: Sequence[str]) -> dict[str, str]:
    """The shipped pair are named by what each offers over the other. Any other model keeps its name."""
    offers = _OFFERS if set(_OFFERS) <= set(models) else {}
    return {model: offers.get(model, model) for model in models}
