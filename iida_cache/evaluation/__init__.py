"""Scoring a model against an annotated corpus."""
