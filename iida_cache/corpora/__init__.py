"""Annotated and raw corpora: downloading them, reading and splitting them, and aligning their labels to our words."""
