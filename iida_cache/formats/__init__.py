"""File formats. `readers` and `writers` have one format a file, `registry` names them, and the rest opens files."""
