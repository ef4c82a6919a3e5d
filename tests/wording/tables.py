def cases(table):
    """Each line of a table's texts as a question, the options after its bars, and what the line stands under."""
    lines = [(line.strip().split(" | "), value) for value, text in table.items() for line in text.strip().split("\n")]
    return [(text, options, value) for (text, *options), value in lines]
