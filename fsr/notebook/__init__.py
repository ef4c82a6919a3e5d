"""How results and parses display in a notebook."""
