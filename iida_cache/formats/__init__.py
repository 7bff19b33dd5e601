"""Input and output file formats.

`readers` and `writers` have a module for each format, and `registry` lists them. The other modules open and decode
input files and pass them to the right reader.
"""
