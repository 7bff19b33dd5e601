"""The baseline without a cache: every earlier noun phrase stays a candidate, so the search grows with the text."""

from collections.abc import Sequence

from iida_cache.cache.policy import DescribedSentence
from iida_cache.document import Bunsetsu


class All:
    needs_answers = False

    def __init__(self) -> None:
        self.kept: list[Bunsetsu] = []

    def start(self) -> "All":
        return type(self)()

    def candidates(self, sentence: DescribedSentence) -> list[Bunsetsu]:
        return self.kept

    def update(self, sentence: DescribedSentence, answers: Sequence[Bunsetsu]) -> None:
        self.kept += sentence.candidates
