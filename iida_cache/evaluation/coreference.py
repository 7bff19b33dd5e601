"""Scores of coreference links. Each mention of an entity but the first is linked to the one before it."""

import re
from collections import Counter
from itertools import pairwise

from iida_cache.api.analysis import Analysis
from iida_cache.corpora.gold import Gold

_PRONOUN = re.compile("[「『（(]?(?:彼|[こそあ](?:れ|ちら|いつ)|[こそ]こ|あそこ|同[一-鿿](?![一-鿿]))")


def link_counts(gold: Gold, analysis: Analysis) -> Counter[tuple[str, str]]:
    """Count by row, `coreference` or `pronoun`, and by verdict: right, wrong or missed.

    A link is right if the gold has both mentions in one chain. A gold mention needs a link if it has an earlier one
    and ends its bunsetsu: the 京都 of 京都大学 is no noun phrase of ours.
    """
    chain = {phrase: number for number, phrases in enumerate(gold.entities) for phrase in phrases}
    found, verdicts = set(), []
    for entity in analysis.entities:
        for earlier, later in pairwise(entity.mentions):
            one, other = (int(gold.phrase_at[each.head[1] - 1]) for each in (earlier, later))
            if one in chain and chain[one] == chain.get(other):
                found.add(other)
            elif not (gold.model_labelled and earlier.text == later.text):  # such chains leave out many repeats
                verdicts.append((other, "wrong"))
    last = {phrase.chunk: number for number, phrase in enumerate(gold.phrases)}
    for phrases in gold.entities:
        later_ones = sorted(phrases, key=lambda each: gold.phrases[each].words)[1:]
        needed = (each for each in later_ones if last[gold.phrases[each].chunk] == each)
        verdicts += [(each, "right" if each in found else "missed") for each in needed]
    counts = Counter(("coreference", verdict) for _, verdict in verdicts)
    for phrase, verdict in verdicts:
        words = gold.phrases[phrase].words if phrase >= 0 else ()
        counts["pronoun", verdict] += bool(words and _PRONOUN.match(gold.text, words[0][0]))
    return counts
