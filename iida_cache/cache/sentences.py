"""The sentence-based baseline (Iida et al. 2009, §6.2): the candidates of the last few sentences."""

from collections import deque
from collections.abc import Mapping, Sequence

from iida_cache.cache.policy import BoundedCache
from iida_cache.document import Bunsetsu, Sentence


class LastSentences(BoundedCache):
    needs_answers = False

    def __init__(self, count: int) -> None:
        self.count = count
        self.window: deque[list[int]] = deque(maxlen=count)

    def start(self) -> "LastSentences":
        return LastSentences(self.count)

    def candidates(self, sentence: Sentence) -> list[Bunsetsu]:
        return [Bunsetsu(sentence.parse, row) for row in self.held()]

    def update(self, sentence: Sentence, answers: Sequence[Bunsetsu]) -> None:
        self.window.append(sentence.parse.candidate_lists[sentence.row])

    def held(self) -> list[int]:
        return [row for rows in self.window for row in rows]

    def renumber(self, rows: Mapping[int, int], before: int, after: int) -> None:
        self.window = deque(([rows[row] for row in each] for each in self.window), self.count)
