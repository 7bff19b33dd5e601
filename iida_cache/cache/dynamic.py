"""The dynamic cache (Iida et al. 2009, §4.1).

Before each sentence, a ranker scores the cached candidates and those of the previous sentence, and the N most salient
are kept. A topic such as 花子は can therefore stay for many sentences, while 駅で is soon evicted.
"""

from collections.abc import Mapping, Sequence
from typing import Self

from iida_cache.cache.policy import BoundedCache, DescribedSentence
from iida_cache.cache.salience import FAR, SalienceRanker
from iida_cache.document import Bunsetsu
from iida_cache.extractors.bunsetsu import BunsetsuAttributes
from iida_cache.extractors.gaps import MAX_CHAIN


class Dynamic(BoundedCache):
    """A cache of `size` entries. With `zar` (zero anaphora resolution), resolved antecedents gain salience."""

    def __init__(self, size: int, ranker: SalienceRanker, *, zar: bool = False) -> None:
        self.size, self.ranker, self.needs_answers = size, ranker, zar
        # Each entry is (bunsetsu, sentence where it was last salient, number of sentences whose zeros referred to it).
        self.slots: dict[int, tuple[int, int, int]] = {}
        self._views: dict[int, Bunsetsu] = {}  # reused, because creating a view costs more than scoring an entry

    def start(self) -> Self:
        return type(self)(self.size, self.ranker, zar=self.needs_answers)

    @staticmethod
    def keys(bunsetsu: BunsetsuAttributes) -> list[int]:
        """The cache key of each bunsetsu. It is the character offset, so every mention gets its own entry."""
        return bunsetsu.offset.tolist()

    def candidates(self, sentence: DescribedSentence) -> list[Bunsetsu]:
        parse = sentence.parse
        if len(self.slots) > self.size:
            scores = sentence.attributes.once(self.ranker.salience).scores(sentence.row, self.slots.values())
            least = sorted(scores)[-self.size]
            evicted = [key for key, score in zip(self.slots, scores, strict=True) if score < least]
            if extra := len(scores) - len(evicted) - self.size:
                # Entries sort by their bunsetsu row, so the older one is evicted in a tie.
                tied = [key for key, score in zip(self.slots, scores, strict=True) if score == least]
                evicted += sorted(tied, key=self.slots.__getitem__)[:extra]
            for key in evicted:
                del self.slots[key]
        old = self._views
        self._views = {row: old[row] if row in old else Bunsetsu(parse, row) for row, _, _ in self.slots.values()}
        return [*self._views.values()]

    def update(self, sentence: DescribedSentence, answers: Sequence[Bunsetsu]) -> None:
        parse, now, slots = sentence.parse, sentence.row, self.slots
        keys = sentence.attributes.once(self.keys)
        for row in parse.candidate_lists[now]:
            key = keys[row]
            slots[key] = row, now, slots[key][2] if key in slots else 0
        if self.needs_answers:
            self.update_salience_info([keys[answer.row] for answer in answers], now)

    def held(self) -> list[int]:
        return [row for row, _, _ in self.slots.values()]

    def renumber(self, rows: Mapping[int, int], before: int, after: int) -> None:
        self._views = {}
        for key, (row, seen, zeros) in self.slots.items():
            self.slots[key] = rows[row], after - min(before - seen, FAR), min(zeros, MAX_CHAIN)

    def update_salience_info(self, keys: list[int], now: int) -> None:
        """The paper's updateSalienceInfo: treat each antecedent as mentioned again in the sentence `now`."""
        for key in set(keys) & self.slots.keys():
            row, _, zeros = self.slots[key]
            self.slots[key] = row, now, zeros + 1
