from statistics import median

from fsr.language.lexicon import load_lexicon


def test_holds_all_of_framenet():
    lexicon = load_lexicon()
    assert (len(lexicon.frames), lexicon.listed_units) == (1221, 13572)
    assert sum(map(len, lexicon.roles.values())) == 11428
    assert all(unit.inferred == (index >= lexicon.listed_units) for index, unit in enumerate(lexicon.units))


def test_relations_run_both_ways_for_three_hops():
    lexicon = load_lexicon()
    sizes = [len(lexicon.related_frames(frame)) for frame in lexicon.frames]
    assert (median(sizes), max(sizes)) == (82, 661)
    assert "Locating" in lexicon.related_frames("Commerce_buy")
