from fsr.explain.frame_paths import find_paths

from fsr.language.lexicon import load_lexicon
from fsr.types import Analysis, Evidence, Frame, Span


def evoking(*names):
    return Analysis((), (), tuple(Frame(name, index, index + 1, "") for index, name in enumerate(names)))


def test_the_papers_path():
    [path] = find_paths(load_lexicon(), evoking("Locating"), evoking("Commerce_buy"), [], [])
    assert path.frames == ("Commerce_buy", "Shopping", "Seeking", "Locating")
    assert (path.option, path.relations) == (None, ("Using", "Inheritance", "Using"))


def test_a_hub_tells_less_than_a_longer_path():
    story = evoking("Accomplishment", "Locating")
    paths = find_paths(load_lexicon(), story, evoking("Choosing"), [evoking("Commerce_buy")], [])
    assert [(path.option, len(path.frames)) for path in paths[:2]] == [(0, 4), (None, 3)]
    assert paths[1].frames == ("Choosing", "Intentionally_act", "Accomplishment")


def test_a_path_may_end_at_an_alternative_and_says_what_is_inferred():
    story = Analysis((), (), (Frame("Weapon", 0, 1, "", inferred=True, alternatives=("Food",)),))
    best = find_paths(load_lexicon(), story, evoking("Food"), [], [])[0]
    assert (best.frames, best.inferred) == (("Food",), True)


def test_a_repeated_frame_is_met_in_the_evidence():
    [path] = find_paths(load_lexicon(), evoking("Food", "Food", "Food"), evoking("Food"), [], [Evidence(1, 2, 0.9)])
    assert (path.frames, path.story, path.score) == (("Food",), Span(1, 2), 1)
