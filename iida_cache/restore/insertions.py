"""Restoration: decides which omitted arguments are written back into a text, where, and with which particle.

After 花子は駅前で傘を買った。, the sentence 電車の中に忘れてしまった。 becomes [花子は][傘を]電車の中に忘れてしまった。
"""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from iida_cache.arguments import Argument, Case, Predicate, Referent, Voice, check_score
from iida_cache.document import Document
from iida_cache.errors import UsageError
from iida_cache.restore.clauses import Clauses, is_adnominal, is_noun, is_subject, is_topic, particles
from iida_cache.restore.mentions import mention, noun_of
from iida_cache.restore.trees import Node, Places, Tree, Word
from iida_cache.terminal import one_line

RESTORING_SCORE = 0.6  # chosen on dev by experiments/restoration.py
PARTICLES = {Case.NOM: "が", Case.DAT: "に", Case.ACC: "を"}  # in canonical word order

_AUTHOR = ("私", "わたし", "わたくし", "僕", "ぼく", "俺", "おれ", "自分", "我々", "私たち", "弊社", "当社", "当店")
_READER = ("あなた", "貴方", "皆様", "皆さま", "皆さん", "みなさん", "お客様", "お客さま")
_PRONOUNS: dict[Referent | None, tuple[str, ...]] = {Referent.AUTHOR: _AUTHOR, Referent.READER: _READER}
# Greetings, thanks and apologies are fixed expressions, so nothing is inserted into them.
_FORMULA = re.compile(
    "ありがと|有り?難う|お願い|おねがい|す[みい]ません|申し訳|おめでと|恐れ入|失礼[しい致]|お世話にな|お疲れ|ご無沙汰|お待たせ|幸いで|お手数"
)

_Key = tuple[str | None, Word | None]  # an entity, and the quotation that it is in


class Choice:
    """The validated options of restoration. See `Analysis.restored`."""

    def __init__(
        self,
        author: str | None = "私",
        reader: str | None = "あなた",
        cases: Iterable[Case | str] = Case,
        min_score: float = RESTORING_SCORE,
    ) -> None:
        self.words = {Referent.AUTHOR: author, Referent.READER: reader, Referent.GENERAL: None}
        for referent, word in self.words.items():
            if word is not None and not (isinstance(word, str) and word == one_line(word)):
                raise UsageError(f"the word for the {referent} must be one line of text, not {word!r}")
        try:
            self.cases = {
                Case(case.strip().upper()) for case in (cases.split(",") if isinstance(cases, str) else cases)
            }
        except (AttributeError, TypeError, ValueError):
            raise UsageError(f"cases must be some of {', '.join(Case)}, not {cases!r}") from None
        check_score(min_score)
        self.min_score = min_score


class Insertion(NamedTuple):
    offset: int
    text: str
    argument: Argument


def restore(document: Document, predicates: Sequence[Predicate], choice: Choice, marked: bool = True) -> str:
    pieces: list[str] = []
    done = 0
    for offset, text, _ in insertions(document, predicates, choice):
        pieces += document.text[done:offset], f"[{text}]" if marked else text
        done = offset
    return "".join([*pieces, document.text[done:]])


def insertions(document: Document, predicates: Sequence[Predicate], choice: Choice) -> list[Insertion]:
    """Return the insertions in text order. Parentheticals are notes rather than clauses, and are left alone."""
    places, found = Places(document), []
    for sentence, own in groupby(predicates, lambda each: places.sentence(each.head)):
        # Of two predicates in one bunsetsu, the first has the arguments: 読み|始める.
        by_node = {places.node(each.head): each for each in reversed([*own])}
        found += _Sentence(document.text, places.main_tree(sentence), by_node, places, choice).insertions()
    return found


class _Sentence:
    """Chooses one sentence's insertions. An entity is inserted at most once in it, and once in each quotation."""

    def __init__(
        self, text: str, tree: Tree, predicates: dict[Node, Predicate], places: Places, choice: Choice
    ) -> None:
        self._text, self._tree, self._places, self._choice = text, tree, places, choice
        self._predicates = {node: predicates[node] for node in tree if node in predicates}
        self._clauses = Clauses(tree, set(self._predicates))
        self._mentions: dict[tuple[str, ...], list[Node]] = {}  # memo: the bunsetsu whose noun ends in these names

    def insertions(self) -> list[Insertion]:
        found: dict[_Key, Insertion] = {}
        for case in PARTICLES:
            for key, chain in self._chains(case).items() if case in self._choice.cases else ():
                if key not in found and (insertion := self._for_chain(chain)):
                    found[key] = insertion
        # At one place, the topic comes first, and an outer clause's arguments before an inner one's.
        return sorted(found.values(), key=lambda e: (e.offset, e.text[-1] != "は", -e.argument.predicate.head[0]))

    def _chains(self, case: Case) -> dict[_Key, dict[Node, Argument]]:
        """Group the arguments in this case into chains: those with the same entity, in the same quotation."""
        chains: dict[_Key, dict[Node, Argument]] = {}
        for node, predicate in self._predicates.items():
            for argument in predicate.arguments:
                if argument.case is case:
                    entity = Referent.AUTHOR if argument.text in _AUTHOR else argument.referent or argument.text
                    quotation = self._clauses.quotation(self._places.word(predicate.head))
                    chains.setdefault((entity, quotation), {})[node] = argument
        return chains

    def _for_chain(self, chain: dict[Node, Argument]) -> Insertion | None:
        """Choose one insertion for a whole chain: a subject as the topic if possible, an object at its first verb."""
        if any(self._is_said(argument, node) for node, argument in chain.items()):
            return None
        main = {node for node, argument in chain.items() if argument.case is Case.NOM and node in self._clauses.main}
        for node in sorted(chain, key=lambda node: node not in main):
            argument = chain[node]
            if (words := self._words(argument)) and self._has_room(node, argument):
                if (offset := self._place(node, chain)) is None or self._text.startswith(words, offset):
                    continue
                topic = node in main or any(
                    self._has_room(each, chain[each]) and self._place(each, chain) == offset for each in main
                )
                return Insertion(offset, words + ("は" if topic else PARTICLES[argument.case]), argument)
        return None

    def _place(self, node: Node, chain: dict[Node, Argument]) -> int | None:
        word = self._places.word(chain[node].predicate.head)
        if chain[node].case is Case.NOM:
            return self._clauses.subject_place(node, word, [each.index for each in chain])
        return self._clauses.object_place(node, word)

    def _is_said(self, argument: Argument, node: Node) -> bool:
        """Whether the sentence already states the argument: in this clause, as the topic, or in the same case."""
        if not argument.is_zero or (argument.head and argument.head[0] > node.words[0].start):
            return True
        name = self._choice.words[argument.referent] if argument.referent else argument.text
        names = tuple(filter(None, [name, *_PRONOUNS.get(argument.referent, ())]))
        if names not in self._mentions:
            self._mentions[names] = [each for each in self._tree if noun_of(self._text, each).endswith(names)]
        return any(
            node in (each, each.head) or is_topic(each) or particles(each) in ([], [PARTICLES[argument.case]])
            for each in self._mentions[names]
            if each.index <= node.index
        )

    def _words(self, argument: Argument) -> str | None:
        if argument.score < self._choice.min_score:
            return None
        # In a quotation "I" is someone else, and its speaker would not use the narrator's names for things.
        quotation = self._clauses.quotation(self._places.word(argument.predicate.head))
        if not argument.head:
            return None if quotation or not argument.referent else self._choice.words[argument.referent]
        if quotation and argument.head[0] < quotation.start:
            return None
        return mention(self._text, argument, self._places.node(argument.head))

    def _has_room(self, node: Node, argument: Argument) -> bool:
        """Whether the predicate heads a real clause in which no other phrase already fills this case."""
        predicate = argument.predicate
        word = self._places.word(predicate.head)
        if _FORMULA.search(self._text, max(word.start - 4, 0), predicate.span[1]):
            return False
        if node.index and self._tree[node.index - 1].words[-1].is_a("連語"):  # the つい of について
            return False
        stative = word.is_a("形容詞", "形容動詞語幹", "副詞")
        if not node.dependents and (is_adnominal(node) or (stative and (node.head or argument.referent))):
            return False  # a mere modifier or response: 優れた, 早く, 確かに
        if argument.case is Case.DAT and predicate.voice is Voice.PASSIVE and argument.referent:
            return False  # a passive such as 思われる leaves its agent unnamed on purpose
        nouns = [each for each in node.dependents if is_noun(each)]
        if argument.case is not Case.NOM:
            return all(particles(each) != [PARTICLES[argument.case]] for each in nouns)
        objects = {self._places.node(each.head) for each in predicate.arguments if each.head}
        rival = any(is_subject(each) or (particles(each) == ["は"] and each not in objects) for each in nouns)
        return not rival and not _is_command(node)


def _is_command(node: Node) -> bool:
    """Whether it is a command or a proposal (走れ, 走るな, 行きましょう), but not a request with ください."""
    words = [word for word in node.words if not word.is_a("記号", "助詞")]
    if words and words[-1].is_a("動詞") and words[-1].form == "基本形" and particles(node) == ["な"]:
        return True
    return bool(words) and (
        (words[-1].form.startswith("命令") and words[-1].lemma not in ("くださる", "下さる", "ます"))
        or (words[-1].lemma == "う" and words[-2:][0].lemma not in ("だ", "です", "ある"))
    )
