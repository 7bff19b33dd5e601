"""Annotated and raw corpora: downloading, reading and splitting them, and aligning gold labels with our tokens."""
