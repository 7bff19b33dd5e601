"""Finds the prose in marked-up files. Each module gives the front end a `Source` that says what to hide."""
