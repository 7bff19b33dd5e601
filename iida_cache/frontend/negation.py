"""Tells whether a predicate is negated: 殴っていない is, while 行かなければならない and 行くかもしれない are not."""

import re

import numpy as np

from iida_cache.arrays import Array, padded, prefix_sums
from iida_cache.document import Parse, Predicates
from iida_cache.frontend import words as w
from iida_cache.scoring.features import stable_hash

_NEGATIVES = np.array([[stable_hash(word)] for word in ("ない", "無い", "ぬ", "ん", "まい")], np.uint32)
_NOT = "¬"  # stands for a negative in the patterns
_BLANK = "・"  # takes the place of what must not count, and keeps the offsets
_FOLLOWING = 6  # words after a predicate that may complete an idiom
# These have a negative form but deny nothing: must, may, surely, "not only", "isn't it so?", and an invitation.
_IDIOM = re.compile(
    f"{_NOT}(?:ば|て[はも]|ちゃ|と|を)?(?:(?:なら|なり|いけ|行け|いか|得|え)(?:ませ)?{_NOT}|だめ|ダメ)"
    f"|かも(?:しれ|知れ)(?:ませ)?{_NOT}|に(?:違い|ちがい|相違|過ぎ|すぎ)(?:あり)?(?:ませ)?{_NOT}"
    f"|(?:では|じゃ)(?:ありませ)?{_NOT}(?:です|でしょう|だろう)?か(?![らも])|(?<![てで]い)(?<!ており)ませ{_NOT}(?:でしょう)?か(?![らも])"
    f"|(?:だけ|ばかり)(?:では?|じゃ){_NOT}|のみなら{_NOT}"
    f"|しか(?:ありませ)?{_NOT}|{_NOT}(?:ば|ちゃ)[ねな]?(?:[。!！…」]|$)"
)
_DENIAL = re.compile(f"(?:[でく][はも]|じゃ)(?:ありませ|ございませ)?{_NOT}")


def negated(parse: Parse, predicates: Predicates) -> Array:
    """Return a boolean for each predicate. ない as a word of its own, as in 時間がない, is not negated."""
    tokens = parse.tokens
    negative = (tokens.words.lemma == _NEGATIVES).any(0) & ~tokens.has(w.NOUN)
    start, sums = predicates.token + 1, prefix_sums(negative)
    stop = np.minimum(parse.chunks.stop[predicates.chunk], padded(predicates.first, len(tokens))[1:])
    reach = np.minimum(stop + _FOLLOWING, tokens.segment.searchsorted(tokens.segment[predicates.token], "right"))
    found = np.zeros(len(predicates), bool)
    # A negative in the next bunsetsu counts only after a noun or an adjective, as in 学生では|ない.
    for row in np.flatnonzero(sums[np.where(tokens.has(w.VERB)[predicates.token], stop, reach)] > sums[start]).tolist():
        words = [_spelled(tokens.surface(each), negative[each]) for each in range(start[row] - 1, reach[row])]
        must = start[row] > 2 and tokens.surface(start[row] - 3) == "ざる"  # the 得ない of 行かざるを得ない
        found[row] = not must and _is_denied(words, stop[row] - start[row] + 1)
    return found


def _spelled(surface: str, negative: bool) -> str:
    """A word as the patterns have it. なきゃ is short for なければ."""
    return _NOT + "ば" * surface.endswith("ゃ") if negative else surface


def _is_denied(words: list[str], own_words: int) -> bool:
    """`words` are a predicate's own, from its head on, and then a few more: 学生, で, は and then ¬."""
    own, ending = len("".join(words[:own_words])), "".join(words)
    if ending[0] == _NOT:  # ない as the head itself
        ending = _BLANK + ending[1:]
    ending = _IDIOM.sub(lambda idiom: _BLANK * len(idiom[0]), ending)
    denial = _DENIAL.search(ending, max(own - 3, 0), own + 6)
    if denial and denial.start() < own < denial.end():  # it runs on into the next bunsetsu
        own = denial.end()
    return ending.count(_NOT, 0, own) % 2 == 1  # two negatives cancel
