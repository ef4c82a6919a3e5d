"""The trainer: `accelerate launch -m train RECIPE`."""
