"""The front end turns text into a `Parse`: tokens, bunsetsu, dependency trees and predicates.

Everything that comes before zero anaphora resolution belongs here. Start with `pipeline.Frontend`.
"""
