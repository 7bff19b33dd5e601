"""Two baselines that learn nothing: the latest candidates, with or without a slot kept for the narrator's 私."""

from collections.abc import Mapping, Sequence

from iida_cache.cache.policy import BoundedCache, DescribedSentence
from iida_cache.document import Bunsetsu, Sentence


class Recent(BoundedCache):
    """The `size` latest candidates."""

    needs_answers = False

    def __init__(self, size: int) -> None:
        self.size = size
        self.kept: list[int] = []

    def start(self) -> "Recent":
        return type(self)(self.size)

    def candidates(self, sentence: Sentence) -> list[Bunsetsu]:
        return [Bunsetsu(sentence.parse, row) for row in self.kept]

    def update(self, sentence: DescribedSentence, answers: Sequence[Bunsetsu]) -> None:
        self.kept = (self.kept + sentence.parse.candidate_lists[sentence.row])[-self.size :]

    def held(self) -> list[int]:
        return self.kept

    def renumber(self, rows: Mapping[int, int], before: int, after: int) -> None:
        self.kept = [rows[row] for row in self.kept]


class FirstPerson(Recent):
    """The latest first-person pronoun, however far back, and the latest other candidates in the remaining slots."""

    def update(self, sentence: DescribedSentence, answers: Sequence[Bunsetsu]) -> None:
        rows, is_first = self.kept + sentence.parse.candidate_lists[sentence.row], sentence.attributes.first_person
        pronoun = [row for row in rows if is_first[row]][-1:]
        self.kept = ([row for row in rows if not is_first[row]] + pronoun)[-self.size :]
