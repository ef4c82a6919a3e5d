"""Compiling the lexicon that ships: `python -m train.lexicon`."""
