"""Readers, one module per input format. A reader takes an `InputFile` and yields a `Record` for each document."""
