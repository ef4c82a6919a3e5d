"""The parser's trainer, on a few sentences in FrameNet's XML."""

import pytest
from accelerate import Accelerator

from fsr.language.frame_parser.checkpoint import load_parser, save_parser
from fsr.language.frame_parser.parser import FrameParser
from fsr.language.frame_parser.targets import Target
from fsr.types import Role
from train.frame_parser.corpus import load_sentences
from train.frame_parser.examples import ParserBatcher
from train.frame_parser.scores import F1, Scorer
from train.frame_parser.trainer import parser_loss, train_parser
from train.progress import Progress
from train.recipe import load_recipe


def sentence(buyer, goods):
    text = f"{buyer} bought {goods} in town ."

    def labels(layer, **spans):
        places = {name: (text.index(part), text.index(part) + len(part) - 1) for name, part in spans.items()}
        inner = "".join(f'<label name="{name}" start="{start}" end="{end}"/>' for name, (start, end) in places.items())
        return f'<layer rank="1" name="{layer}">{inner}<label name="Money" itype="INI"/></layer>'

    layers = labels("Target", Target="bought") + labels("FE", Buyer=buyer, Goods=goods, Place="in town")
    return f'<sentence><text>{text}</text><annotationSet frameName="Commerce_buy">{layers}</annotationSet></sentence>'


@pytest.fixture(scope="module")
def splits(tmp_path_factory):
    folder = tmp_path_factory.mktemp("framenet")
    files = {
        "fulltext/Other.xml": [sentence("Katie", "some cookies"), sentence("The old man", "a boat")],
        "fulltext/KBEval__MIT.xml": [sentence("Ada", "a red kite")],
        "fulltext/KBEval__atm.xml": [sentence("Mo", "bread")],
        "lu/lu1.xml": [sentence("MO", "bread"), *(sentence(name, "the last melon") for name in ("Al", "Jo", "We"))],
    }
    for name, sentences in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(f'<root xmlns="http://framenet.icsi.berkeley.edu">{"".join(sentences)}</root>')
    return load_sentences(folder, 20)


def test_held_out_sentences_are_no_exemplars(splits):
    assert {name: len(split) for name, split in splits.items()} == {"train": 2, "dev": 1, "test": 1, "exemplars": 3}
    assert splits["test"][0].annotations[0].roles[:2] == (Role("Buyer", 0, 2), Role("Goods", 10, 15))
    assert [word.lemma for word in splits["test"][0].words[1:3]] == ["buy", "bread"]


def test_learns_saves_and_loads(splits, tiny_bert, tmp_path):
    overrides = [f"model.encoder.name={tiny_bert}", "model.width=32", "model.adapter_rank=2", "model.dropout=0"]
    recipe = load_recipe("frame-parser", [*overrides, "training.epochs=60", "training.learning_rate=1e-2"])
    network, report = train_parser(recipe, splits, Accelerator(), Progress(tmp_path))
    assert list(report.scores) == ["dev"]
    report.save(tmp_path, network.config)
    save_parser(network, tmp_path)
    loaded = FrameParser(load_parser(tmp_path))
    assert Scorer(loaded, splits["train"]).all()["roles, end to end"].percent == 100
    words = [each.words for each in splits["dev"]]
    assert loaded.parse(words) == FrameParser(network).parse(words)

    group = [(each, name == "train") for name in ("train", "exemplars") for each in splits[name]]
    parser_loss(network.train(), ParserBatcher(network, []).collate(group), network.frame_of_unit).backward()
    assert [name for name, tensor in network.named_parameters() if tensor.requires_grad and tensor.grad is None] == []


def test_core_roles_weigh_double_and_spans_must_be_exact(splits, annotator, monkeypatch):
    guess = Target((1,), "Commerce_buy", roles=(Role("Buyer", 0, 2), Role("Goods", 10, 18), Role("Place", 16, 23)))
    monkeypatch.setattr(annotator.frame_parser, "parse", lambda *arguments: [[guess]])
    assert Scorer(annotator.frame_parser, splits["test"]).roles() == F1(matched=1.5, predicted=2.5, gold=2.5)
