"""Training and scoring of the frame parser."""
