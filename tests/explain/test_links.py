"""Links from the real parses, given the support."""

import pytest

from fsr.explain.links import find_links
from fsr.explain.routes import find_routes
from fsr.language.lexicon import load_lexicon
from fsr.types import Evidence, Option, Result, Span


@pytest.fixture
def link(annotator):
    """The best link as its two predicates, its role's name and words, and its tree path; or None."""

    def find(story, question, support, option=None):
        parsed, asked, offered = annotator.annotate([story, question, option or "-"])
        span = Span(story.rindex(support), story.rindex(support) + len(support))
        result = Result(
            question=question,
            answer=option or support,
            confidence=1,
            unsure=False,
            choice=0 if option else None,
            options=(Option(option, 1),) if option else (),
            support=(span,),
            evidence=tuple(Evidence(each.start, each.end, 1) for each in parsed.sentences),
        )
        for found in find_links(load_lexicon(), parsed, asked, offered if option else None, result):
            role = next(role for role in found.roles if role.name == found.role)
            predicate, filler, *path = (story[each.start : each.end] for each in (found.story, role, *found.tree_path))
            return result.source_text(found), predicate, role.name, filler, path
        return None

    return find


def test_the_link_goes_to_the_verb_that_has_the_answer(link):
    story = "Tom wore a red coat and Sue wore a blue hat."
    assert link(story, "What did Sue wear?", "a blue hat") == (
        "wear",
        "wore",
        "Clothing",
        "a blue hat",
        ["hat", "wore"],
    )


def test_a_passive_has_its_agent(link):
    found = link("Sam was chased by Tom.", "Who chased Sam?", "Tom")
    assert found == ("chased", "chased", "Theme", "by Tom", ["Tom", "by", "chased"])


def test_a_related_frames_role_may_be_a_pronoun_for_the_support(link):
    story = "Her grandfather pointed to a basket of ripe peaches, so she paid for six of those instead."
    assert link(story, "What fruit did Nadia buy?", "peaches")[:3] == ("buy", "paid", "Goods")


def test_the_chosen_options_verb_links_where_the_questions_does_not(link):
    found = link("Cindy threw rocks. Dad was cross.", "Why did Dad yell?", "threw rocks", "She threw rocks")
    assert found[:4] == ("threw", "threw", "Theme", "rocks")


@pytest.mark.parametrize(
    ("story", "question", "support"),
    [
        ("Dig packed a pear.", "Which fruit did the monster eat?", "a pear"),
        ("The cat woke up under the couch.", "Where was the cat sleeping?", "under the couch"),
        ("Mo ate a fig. The hen was in the barn.", "Where did Mo eat?", "in the barn"),
    ],
)
def test_no_link_is_better_than_a_wrong_one(link, story, question, support):
    assert link(story, question, support) is None


def test_the_papers_route_beats_one_through_a_hub():
    lexicon = load_lexicon()
    score, frames = find_routes(lexicon, "Commerce_buy")["Locating"]
    hub_score, hub_frames = find_routes(lexicon, "Choosing")["Accomplishment"]
    assert frames == ("Commerce_buy", "Shopping", "Seeking", "Locating")
    assert (hub_frames[1], hub_score < score) == ("Intentionally_act", True)
