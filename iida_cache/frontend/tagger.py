"""The token classifier that marks where bunsetsu start and which words head a predicate."""

from collections.abc import Iterator

import numpy as np

from iida_cache.arrays import Array, changes, padded
from iida_cache.document import Tokens
from iida_cache.frontend.words import ADJECTIVAL, ADJECTIVE, CONTENT, DEPENDENT, HIRAGANA, NOUN, VERBAL_NOUN
from iida_cache.scoring.features import Attributes, Roles, attribute, stable_hash
from iida_cache.scoring.scorer import ROWS_AT_ONCE, Scorer

_OFFSETS = (-2, -1, 0, 1, 2, 3)
_RESPECTFUL, _AGAIN, _GOOD, _DE, _WA = map(stable_hash, ("になる", "また", "いい", "で", "は"))
_DENYING = np.array([[stable_hash(word)] for word in ("ない", "なかっ", "なく", "あり")], np.uint32)
_GENITIVE, _CASE = map(stable_hash, ("助詞,連体化", "助詞,格助詞"))
_GRACIOUS = np.array([[stable_hash("くださり")], [stable_hash("下さり")]], np.uint32)
_GIVING = np.array([[stable_hash(word)] for word in ("いただく", "頂く", "くださる", "下さる")], np.uint32)
_PREDICATE_MARGIN = -0.7  # favours recall: a missed predicate loses all its slots, but a false one can stay empty


class WordAttributes(Attributes):
    """The `Words` attributes of a range of tokens, plus a final padding token for positions outside the segment."""

    def __init__(self, tokens: Tokens, run: slice) -> None:
        table = np.zeros((len(tokens.words), len(tokens.segment[run]) + 1), np.uint32)
        table[:, :-1] = [column[run] for column in tokens.words]
        vars(self).update(zip(tokens.words._fields, table, strict=True))
        self.gap = padded(tokens.gap[run], False)
        self._tokens, self._run = tokens, run

    @attribute
    def aside(self) -> Array:
        """0 in the sentence proper, 1 in a parenthetical, and 2 in one that opens with hiragana, as a reading does."""
        tokens, segment = self._tokens, self._tokens.segment[self._run]
        aside = (segment > 0) & (tokens.segment_sentence[segment] == tokens.segment_sentence[segment - 1])
        return padded(aside * (1 + (tokens.words.script[tokens.segment.searchsorted(segment)] == 9 * HIRAGANA)), 0)


def windows(tokens: Tokens) -> Iterator[Roles]:
    """Yield each token's context window, as the roles w-2 to w3, for ROWS_AT_ONCE tokens at a time."""
    for start in range(0, len(tokens), ROWS_AT_ONCE):
        low, high = max(start + _OFFSETS[0] - 1, 0), start + ROWS_AT_ONCE + _OFFSETS[-1]
        words, segment = WordAttributes(tokens, slice(low, high)), padded(tokens.segment[low:high], -1)
        centre = np.arange(start, min(start + ROWS_AT_ONCE, len(tokens))) - low
        neighbours = np.minimum(np.maximum(centre + np.array(_OFFSETS)[:, None], -1), len(segment) - 1)
        neighbours[segment[neighbours] != segment[centre]] = -1
        yield {f"w{offset}": (words, rows) for offset, rows in zip(_OFFSETS, neighbours, strict=True)}


def tag(scorer: Scorer, tokens: Tokens) -> tuple[Array, Array]:
    """Return two masks of shape (tokens,): the first tokens of bunsetsu, and the main content words of predicates."""
    scores = np.concatenate([np.zeros((0, 2)), *map(scorer, windows(tokens))])
    starts, predicates = scores[:, 0] > 0, scores[:, 1] > _PREDICATE_MARGIN
    # The corpora cut お泊りになる in two, and they have neither 来てくださり nor 明日また, so rules settle these.
    lemma = tokens.words.lemma
    starts &= ~(
        ((lemma == _RESPECTFUL) | (tokens.words.surface == _GRACIOUS).any(0)) & ~tokens.gap & tokens.has(DEPENDENT)
    )
    starts[1:] |= (lemma[1:] == _AGAIN) & tokens.has(NOUN)[:-1]
    predicates[:-1] |= lemma[1:] == _RESPECTFUL
    # In the corpora these nearly always end a compound, but not in おいしく|いただく or 料理|いい.
    giving = tokens.has(ADJECTIVE)[:-1] & (lemma[1:] == _GIVING).any(0)
    good = tokens.has(NOUN)[:-1] & (lemma[1:] == _GOOD) & (tokens.has(ADJECTIVE) & tokens.has(CONTENT))[1:]
    alone = 1 + np.flatnonzero(giving | good)
    starts[alone] = predicates[alone] = True
    predicates &= ~_mere_modifiers(tokens)
    predicates[_denied_nouns(tokens, predicates)] = True
    return starts | changes(tokens.segment), predicates & tokens.has(CONTENT)


def modifying_nouns(tokens: Tokens) -> Array:
    """Mark nouns such as 最後 in 最後の日, which the Kyoto corpora count as predicates, and users would not."""
    return (
        tokens.has(NOUN)
        & padded((tokens.words.pos2[1:] == _GENITIVE) & (np.diff(tokens.segment) == 0), False)[: len(tokens)]
    )


def _mere_modifiers(tokens: Tokens) -> Array:
    """Mark the plain nouns among those, unless an argument may come before them, as in 髪が自慢の人.

    The の of 学生のようだ leads to no noun, so 学生 stays a predicate.
    """
    pos2 = tokens.words.pos2
    after_argument = ~changes(tokens.segment)
    after_argument[1:] &= ((pos2 == _CASE) | tokens.has(NOUN))[:-1]
    before_noun = np.zeros(len(tokens), bool)
    before_noun[:-2] = (tokens.has(CONTENT) & ~tokens.has(DEPENDENT))[2:]
    return modifying_nouns(tokens) & before_noun & ~(after_argument | tokens.has(ADJECTIVAL) | (pos2 == VERBAL_NOUN))


def _denied_nouns(tokens: Tokens, predicates: Array) -> Array:
    """The 学生 of 学生ではない, where the tagger took では for "in" and found no predicate at all."""
    surface = tokens.words.surface
    nouns = np.flatnonzero((surface[1:-2] == _DE) & (surface[2:-1] == _WA))
    if not len(nouns):
        return nouns
    end = nouns + 3
    denied = (surface[end] == _DENYING).any(0) & ~predicates[end] & (tokens.segment[end] == tokens.segment[nouns])
    return nouns[denied & tokens.has(NOUN)[nouns] & ~tokens.has(DEPENDENT)[nouns]]
