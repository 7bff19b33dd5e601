"""Shows a result in its text, by writing the omitted arguments back in (restoration) or as an HTML view."""
