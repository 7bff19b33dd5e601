"""One input format a file. A reader takes an `InputFile`, and yields a `Record` for each document."""
