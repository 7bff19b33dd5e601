"""The shipped neural model. It encodes each window of text once, and scores all slots from those hidden states."""
