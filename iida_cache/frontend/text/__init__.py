"""The character-level steps before MeCab: normalisation, masking of non-words, and sentence splitting."""
