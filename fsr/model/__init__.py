"""Packing, encoders, the syntax and frame branches, heads and checkpoints."""
