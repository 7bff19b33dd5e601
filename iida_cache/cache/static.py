"""The static cache (Iida et al. 2009, §4.2): the N best of all earlier candidates."""

from iida_cache.cache.dynamic import Dynamic


class Static(Dynamic):
    """A dynamic cache whose ranker omits the features that change over time (starred in the paper's Table 1).

    With fixed scores, the N best of all earlier candidates are always among the previous N best and the candidates of
    the last sentence. The dynamic update therefore gives the right result.
    """
