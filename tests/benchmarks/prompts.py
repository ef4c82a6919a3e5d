"""How the prompted peers ask Flan-T5."""

LETTERS = "ABCDEFGH"
NO_ANSWER = "unanswerable"


def with_options(story, question, options):
    lettered = "\n".join(map("({}) {}".format, LETTERS, options))
    return f"{story}\nQuestion: {question}\n{lettered}\nAnswer:"


def for_span(story, question):
    return f'{story}\n{question} (If the question is unanswerable, say "{NO_ANSWER}")'


def in_own_words(story, question):
    return f"{story}\nAnswer in your own words, in a few words: {question}"
