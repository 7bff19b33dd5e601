"""A run of `iida-cache resolve` over many documents: its input files, its output file, and resuming it."""
