"""The centering-based baseline (Iida et al. 2009, §6.2): every earlier phrase marked with は or が."""

from collections.abc import Sequence

from iida_cache.cache.all import All
from iida_cache.cache.policy import DescribedSentence
from iida_cache.document import Bunsetsu


class Centering(All):
    def update(self, sentence: DescribedSentence, answers: Sequence[Bunsetsu]) -> None:
        bunsetsu = sentence.attributes
        self.kept += [each for each in sentence.candidates if bunsetsu.topic[each.row] or bunsetsu.is_subject[each.row]]
