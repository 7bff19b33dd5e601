"""Cache policies, which decide which noun phrases of earlier sentences remain candidate antecedents.

Each policy has its own module. `policy` defines the interface, and `walk` runs a policy over a batch.
"""
