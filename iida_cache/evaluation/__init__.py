"""Evaluation against an annotated corpus: argument F1, dependency F1 and calibration error."""
