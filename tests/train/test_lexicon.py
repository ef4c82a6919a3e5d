"""The lexicon's builder, on a toy FrameNet and a toy WordNet."""

from dataclasses import dataclass
from types import SimpleNamespace as Record

from fsr.language.lexicon import Lexicon
from train.lexicon.build import compile_frames, write_lexicon
from train.lexicon.extension import extend

SENSES = {
    "animal": "cat dog cow pig hen goat squirrel",
    "weapon": "gun sword spear axe club bow",
    "knot": "bow hitch",
}
UNITS = {"Animals": "cat dog cow pig hen goat", "Weapon": "gun sword spear axe club bow"}


@dataclass(frozen=True, order=True)
class Sense:
    word: str
    parent: str = ""

    def hypernyms(self):
        return [Sense(self.parent)] if self.parent else []

    def pos(self):
        return "n"


class WordNet:
    def lemmas(self, word, part):
        parents = [parent for parent, words in SENSES.items() if word in words.split() and part == "n"]
        return [
            Record(name=lambda: word, synset=lambda p=parent: Sense(word, p), count=lambda p=parent: 9 * (p == "knot"))
            for parent in parents
        ]

    def synsets(self, word, part):
        return [Sense(name) for name in SENSES if word.startswith(name)]

    def all_lemma_names(self, part):
        return set(" ".join(SENSES.values()).split()) if part == "n" else ()


def test_compiles_and_extends(tmp_path):
    framenet = Record(
        frames=lambda: [
            Record(name=name, FE={"Thing": Record(coreType="Core")}, lexUnit=[f"{word}.n" for word in words.split()])
            for name, words in UNITS.items()
        ],
        frame_relations=lambda: [Record(subFrameName="Weapon", superFrameName="Animals", type=Record(name="See_also"))],
    )
    frames = compile_frames(framenet)
    extend(frames, WordNet())
    write_lexicon(frames, tmp_path / "lexicon.json")
    lexicon = Lexicon(tmp_path / "lexicon.json")
    assert [(unit.name, unit.frame) for unit in lexicon.units if unit.inferred] == [("squirrel.n", "Animals")]
    assert [unit.name for unit in lexicon.units if unit.doubt] == ["bow.n"]
    assert (lexicon.links["Animals"], lexicon.is_core("Weapon", "Thing")) == ({"Weapon": "See_also"}, True)
