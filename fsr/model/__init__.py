"""The papers' model: its inputs, the syntax and frame branches, the heads, and checkpoints."""
