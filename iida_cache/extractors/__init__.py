"""The attributes that the files in features/ name, with one class for each role: bunsetsu, predicates and their
pairs.
"""
