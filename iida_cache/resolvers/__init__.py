"""The algorithms that choose an argument for each slot, and `Model`, which runs one of them with a cache."""
