"""Answering a whole sheet, marking it against its key, checking it, and exporting the answers."""
