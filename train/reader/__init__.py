"""Training and evaluating a reader."""
