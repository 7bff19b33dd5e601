"""From text to a `Parse`: words, bunsetsu, dependencies and predicates. Nothing here knows of zero pronouns."""
