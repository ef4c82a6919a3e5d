"""Train the rows of a table over seeds, and compare them: `accelerate launch -m train.ablation STUDY`."""
