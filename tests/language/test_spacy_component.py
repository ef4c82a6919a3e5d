"""The wheel's test checks that spaCy finds the component by its entry point."""

import pickle

import pytest
import spacy
from spacy.tokens import DocBin

from fsr.language.spacy_component import NAME

TEXT = "🐸  Sam slept.\n\nKatie bought some cookies."


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe(NAME)
    return nlp


def roles_of_buying(doc):
    [span] = [span for span in doc.spans["frames"] if span.label_ == "Commerce_buy"]
    return span.text, [(role.label_, role.text) for role in span._.roles]


def test_it_gives_the_parsers_frames_as_spans(nlp, reader):
    doc = nlp(TEXT)
    assert doc._.frames == list(reader.parse(TEXT).frames)
    assert roles_of_buying(doc) == ("bought", [("Buyer", "Katie"), ("Goods", "some cookies")])
    assert doc[:2]._.roles == []


def test_a_batch_may_hold_empty_and_long_texts(nlp):
    docs = list(nlp.pipe(["", TEXT, " \n", "\n" * 3_000 + TEXT]))
    assert [len(doc._.frames) for doc in docs] == [0, len(docs[1]._.frames)] * 2
    assert roles_of_buying(docs[3]) == roles_of_buying(docs[1])
    assert list(nlp("").spans["frames"]) == []


def test_documents_and_the_pipeline_can_be_saved(nlp, tmp_path):
    saved = DocBin(docs=[nlp(TEXT)], store_user_data=True).to_bytes()
    [doc] = DocBin().from_bytes(saved).get_docs(spacy.blank("en").vocab)
    nlp.to_disk(tmp_path)
    sent = pickle.loads(pickle.dumps(nlp))  # as for `n_process` on macOS and Windows
    assert roles_of_buying(doc) == roles_of_buying(spacy.load(tmp_path)(TEXT)) == roles_of_buying(sent(TEXT))
