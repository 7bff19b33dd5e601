"""Chooses the wording with which an antecedent is repeated when it is restored."""

import re
from itertools import pairwise

from iida_cache.arguments import Argument
from iida_cache.frontend.text.markup import plain
from iida_cache.restore.clauses import is_adnominal, particles
from iida_cache.restore.trees import Node, Word
from iida_cache.terminal import one_line

LONGEST = 24  # characters; modifiers that would make a mention longer are left out

# Nouns that are too vague to repeat without their modifiers.
_BARE = re.compile(
    "こと|事|もの|物|モノ|ところ|所|中|なか|上|下|前|後|先|間|内|外|側|ほう|方々?|かた|人(?:々|たち)?|ひと|者|点|面|部分"
    "|一[部つ人種方]|ひと[つり]|多く|大半|ほとんど|半分|全て|すべて|全体|他|ほか|場合|とき|時|際|名前?|数"
)
_QUESTIONS = frozenset(["誰", "だれ", "何", "なに", "なん", "どれ", "どこ", "どちら", "いつ", "どなた"])
_DEMONSTRATIVES = ("この", "その", "あの")
_MARKUP = re.compile(r"[<>()\[\]*`＜＞（）［］]")


def noun_of(text: str, node: Node) -> str:
    """Return the text of a bunsetsu's content words: 花子 for 花子は."""
    first = next((word for word in node.words if not word.is_symbol), node.words[0])
    return plain(text[first.start : node.words[node.content].end])


def stands_alone(noun: str) -> bool:
    """Whether a noun phrase means something without its modifiers, and is short enough to repeat."""
    return len(noun) <= LONGEST and not _BARE.fullmatch(noun) and not _MARKUP.search(noun) and noun not in _QUESTIONS


def mention(text: str, argument: Argument, node: Node) -> str | None:
    """Return the noun phrase with any modifiers that it needs, or None if it cannot be repeated.

    `node` is the antecedent's bunsetsu. A vague noun keeps its modifier, or else gets その: 駅の前 or その前.
    """
    assert argument.span
    words = [word for word in node.words if argument.span[0] < word.end <= argument.span[1]]
    if argument.span[0] < node.words[0].start and node.dependents:  # the 映画 of 映画「桜」 is a bunsetsu of its own
        words[:0] = [word for word in node.dependents[-1].words if argument.span[0] < word.end]
    noun, last = _spelt(text, words), words[-1]
    if noun in _QUESTIONS:
        return None
    if len(noun) > LONGEST and any(word.surface == "ＵＲＬ" for word in words):
        return "そのURL"
    before = node.dependents[-1] if node.dependents and node.dependents[-1].index + 1 == node.index else None
    bare = _BARE.fullmatch(noun) or (last.start == argument.span[0] and last.is_a("非自立", "接尾")) or _is_count(node)
    if conjunct := next(filter(_is_conjunct, node.dependents), None):  # one member alone would change the fact
        return _phrase(text, conjunct, argument) or _stretch(text, conjunct, argument)
    if not bare:
        short = len(noun) == 1 and not last.is_a("代名詞")
        if short and before and particles(before) == ["の"] and not _is_count(before):  # くまの子
            return _phrase(text, before, argument) or noun
        return before.words[0].surface + noun if before and before.words[0].surface in _DEMONSTRATIVES else noun
    if before and is_adnominal(before) and noun not in ("の", "ん") and (whole := _phrase(text, before, argument)):
        return whole
    if _is_count(node) or noun in ("の", "ん"):
        return noun if _is_count(node) and not before else "それ"
    return "その" + noun


def _spelt(text: str, words: list[Word]) -> str:
    """Join words as typed, without markup and parentheticals between them: 花子</b>さん would break a page."""
    pieces = [text[words[0].start : words[0].end]]
    for before, word in pairwise(words):
        pieces.append(text[word.start if _MARKUP.search(text[before.end : word.start]) else before.end : word.end])
    return one_line(plain("".join(pieces)))


def _is_count(node: Node) -> bool:
    return all(word.is_a("数", "助数詞", "記号") for word in node.words[: node.content + 1])


def _is_conjunct(node: Node) -> bool:
    """Whether it is coordinated with the next noun, like 太郎と in 太郎と花子."""
    return node.words[node.content].is_a("名詞") and particles(node) in (["と"], ["や"])


def _phrase(text: str, modifier: Node, argument: Argument) -> str | None:
    """Return the text from the modifier's subtree to the noun phrase's end, if it is short and unpunctuated."""
    while modifier.dependents:
        modifier = modifier.dependents[0]
    return _stretch(text, modifier, argument)


def _stretch(text: str, first: Node, argument: Argument) -> str | None:
    assert argument.span
    phrase = plain(text[first.words[0].start : argument.span[1]])
    whole = all(character.isalnum() or character in "・ \u3099\u309a" for character in phrase)
    return phrase if whole and len(phrase) <= LONGEST else None
