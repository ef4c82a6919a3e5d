import pytest

from fsr.layout import find_lines, find_paragraphs
from fsr.types import StoryLabel

LONG = "Mo walked down the long lane to the pond, where the old duck was waiting for him as it did every morning."
WRAPPED = (
    "Mo walked down the long lane to the pond, where\nthe old duck was waiting for its morning crusts.\nIt quacked.\n"
)
# Each story, and the first word of each of its paragraphs.
STORIES = {
    "blank lines": ("Mo ran.\nHe fell.\n\nAl came.\n \n\nBo left.\n", "Mo Al Bo"),
    "Windows line ends": ("Mo ran.\r\nHe fell.\r\n\r\nAl came.", "Mo Al"),
    "a line each": ('Mo ran.\n"Stop!"\nAl came.', 'Mo "Stop!" Al'),
    "a line that leads into speech": (f'{LONG}\nAl said:\n"Stop."\nBo left.', 'Mo Al Bo'),
    "one paragraph": (LONG, "Mo"),
    "a title": ("The Pond\n\nMo ran.\n\nAl came.", "Mo Al"),
    "a title with no gap": (f"A day at the pond\n{LONG}\nAl came.", "Mo Al"),
    "a title and an author": ("The Pond\nby Ana Roy\n\nMo ran.\n\nAl came.", "Mo Al"),
    "a title that asks": ("Who Took the Map?\n\nMo ran.\n\nAl came.", "Mo Al"),
    "a title that exclaims": ("Look Out, Mo!\n\nMo ran.\n\nAl came.", "Mo Al"),
    "an opening that leads into speech": ('Mo said to him:\n\n"Go."\n\nIt was Al! And Bo!', 'Mo "Go." It'),
    "an opening cry": ('"Help!"\n\nMo ran.', '"Help!" Mo'),
    "a title above a line each": ("The Pond\nMo ran.\nAl came.", "Mo Al"),
    "a gap only below the title": (f"The Pond\n\n{LONG}\nAl came.", "Mo Al"),
    "subheadings": ("Bats\n\nThey fly.\n\nWhat They Eat\n\nMoths are best.\n\nHomes\n\nIn caves.", "They Moths In"),
    "a scene break": ("Mo ran.\n\n* * *\n\nAl came.", "Mo Al"),
    "a letter": ("Dear Al,\n\nMo ran to the pond.\n\nBo left.\n\nLove,\nAna", "Mo Bo"),
    "wrapped, with indents": (f"  {WRAPPED}  Al came by\nat noon.", "Mo Al"),
    "wrapped, with short last lines": (f"{WRAPPED}Al came by at noon with a bag of seed and a long\nrope.", "Mo Al"),
    "stanzas": ("Rain\n\nThe rain comes down\non field and town\n\nIt stops at last\nthe storm has passed", "The It"),
    "short lines of verse": ("I am a cat\nI sit all day\n\nMy bed is red\nI like to play", "I My"),
    "verse with a gap below each line": ("The rain comes down,\n\non field and town\n\nIt stops.", "The on It"),
    "one stanza": ("The rain comes down.\nIt wets the town\nand fills the pond.", "The"),
    "nothing": (" \n", ""),
}  # fmt: skip


def openings(story, parts):
    return " ".join(story[part.span.start : part.span.end].split()[0] for part in parts)


@pytest.mark.parametrize("case", STORIES)
def test_paragraphs(case):
    story, expected = STORIES[case]
    parts = find_paragraphs(story)
    assert openings(story, parts) == expected
    assert [part.name for part in parts] == [str(number + 1) for number in range(len(parts))]


def test_lines_are_counted_without_the_title_and_gaps():
    story = "Rain\nby Ana Roy\n\nThe rain comes down\n  on field and town\n\nIt stops"
    assert openings(story, find_lines(story)) == "The on It"


@pytest.mark.parametrize(("printed", "names"), [({"1": 0, "3": 19}, "123"), ({"7": 0, "8": 19}, "78"), ({"A": 9}, "A")])
def test_printed_numbers_win_and_their_gaps_are_counted(printed, names):
    labels = [StoryLabel("paragraph", *each) for each in printed.items()]
    assert [part.name for part in find_paragraphs("Mo ran.\n\nAl came.\n\nBo left.", labels)] == list(names)
