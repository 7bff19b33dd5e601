"""Runs `iida-cache resolve` over many documents: finds the input files, writes the output and resumes stopped runs."""
