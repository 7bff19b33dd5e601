"""The algorithms that choose an argument for each slot (one case of one predicate).

`model.Model` combines one of them with a front end, a cache and a calibration.
"""
