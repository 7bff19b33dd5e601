"""Cache policies, one a file: each decides which noun phrases of earlier sentences stay candidates for a zero
pronoun.
"""
