"""Trains a model from corpora. `pipeline` runs the steps in order, and `neural` holds those that need torch."""
