"""The shipped neural model. It encodes each stretch of text once, and scores all of its slots from those states."""
