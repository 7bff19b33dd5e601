"""One output format a file. A writer turns each `Analysis` into text."""
