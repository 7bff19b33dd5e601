"""Showing a result in its text: which omitted words are written back in and where, and the HTML view."""
