import pytest

from fsr.wording.references import find_references

# The words of each reference are in brackets.
REFERENCES = {
    "What happens in [paragraph 3]?": "paragraph 3",
    "In [Paragraph 3], two boys meet. Who?": "paragraph 3",
    "In [paragraph two], one girl hides. Why?": "paragraph 2",
    "In [paragraphs 2 and 3], one thing changes.": "paragraph 2 3",
    "Read [paragraphs 1, 2, and 4].": "paragraph 1 2 4",
    "What do [paragraphs 4 through 6] explain?": "paragraph 4 6",
    "What does [Para. 4] say?": "paragraph 4",
    "See [\u00b612].": "paragraph 12",
    "What is [paragraph B] about?": "paragraph B",
    "What is [stanza IV] about?": "paragraph 4",
    "What do [lines 4\u20139] show?": "line 4 9",
    "Why does Mo sigh ([line 12])?": "line 12",
    'In [lines 3 to 5] of "The Pond", who speaks?': "line 3 5",
    "What is [paragraph 2] of the letter about?": "paragraph 2",
    "What does [line 2] of [stanza 3] mean?": "line 2; paragraph 3",
    "In [paragraph 1] of [Passage 2], who speaks?": "paragraph 1; passage 2",
    "What is [the last stanza] about?": "paragraph -1",
    "What does [the final paragraph of the story] show?": "paragraph -1",
    "Look at [the 2nd verse].": "paragraph 2",
    "What do [the first two paragraphs] tell?": "paragraph 1 2",
    "What do [the last three lines] mean?": "line -1 -3",
    "Compare [the second and third paragraphs].": "paragraph 2 3",
    "Who is in [the second-to-last paragraph]?": "paragraph -2",
    "Who is in [the second last paragraph]?": "paragraph -2",
    "Why is [the opening sentence] a question?": "sentence 1",
    "How do [Text A] and [Text B] differ?": "passage A; passage B",
    "Read this sentence. A dog barked.": "",
    "Read the sentence. One day it snowed.": "",
    "In the passage two boys meet. Where?": "",
    "What was the first line of defence?": "",
    "Who was first in line?": "",
    "Who crossed the finish line 3 times?": "",
    "Who sent the first text message?": "",
    "Which paragraph tells why?": "",
    "How many lines does the poem have?": "",
    "What did the airline 2 years later do?": "",
}


@pytest.mark.parametrize("marked", REFERENCES)
def test_find_references(marked):
    text = marked.replace("[", "").replace("]", "")
    found = find_references(text)
    assert "; ".join(" ".join([each.unit, *each.names]) for each in found) == REFERENCES[marked]
    assert [text[each.start : each.end] for each in found] == [part.split("]")[0] for part in marked.split("[")[1:]]
