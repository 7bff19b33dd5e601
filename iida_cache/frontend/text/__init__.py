"""The steps before MeCab, which work on characters: normalising, masking what is no word, and splitting sentences."""
