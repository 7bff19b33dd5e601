"""Feature extraction: computes the attributes that the feature templates in features/*.toml refer to.

There is one class for each role in a template: `np` (a bunsetsu), `pred`, `pair` and `gap`.
"""
