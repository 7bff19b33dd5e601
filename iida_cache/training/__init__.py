"""From corpora to a model folder. `pipeline` runs the steps, and `neural` holds those that need torch."""
