"""Restoration: decides which omitted arguments are written back into a text, where, and with which particle.

After 花子は駅前で傘を買った。, the sentence 電車の中に忘れてしまった。 becomes [花子は][傘を]電車の中に忘れてしまった。
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from iida_cache.arguments import Argument, Case, Predicate, Referent, Voice, check_score
from iida_cache.document import Document, Markup
from iida_cache.errors import UsageError
from iida_cache.frontend.speech import Dialogue
from iida_cache.frontend.text.markup import OPENING, plain
from iida_cache.resolvers.entities import Linked
from iida_cache.restore.clauses import Clauses, is_adnominal, is_noun, is_subject, is_topic, particles
from iida_cache.restore.mentions import noun_of
from iida_cache.restore.trees import Node, Places, Word
from iida_cache.restore.wording import Wording
from iida_cache.terminal import one_line

RESTORING_SCORE = 0.74  # the least at which nine in ten are right on dev; see experiments/restoration.py
PARTICLES = {Case.NOM: "が", Case.DAT: "に", Case.ACC: "を"}  # in canonical word order
_FEELINGS = ("欲しい", "ほしい", "好きだ", "大好きだ", "嫌いだ", "大嫌いだ")  # their object takes が

# Greetings, thanks and apologies are fixed expressions, so nothing is inserted into them.
_FORMULA = re.compile(
    "ありがと|有り?難う|お願い|おねがい|す[みい]ません|申し訳|おめでと|恐れ入|失礼[しい致]|お世話にな|お疲れ|ご無沙汰|お待たせ|幸いで|お手数"
)
# In a polite request or thanks, and in asking leave, 私 and あなた would only confuse who does what.
_COURTESY = re.compile(
    "(?:いただ|頂|もら|伺)[けえ](?:ますと|れば|ると|たら|ます(?:でしょう)?か|ませんか)"
    "|(?:いただ|頂)き(?:まして)?、?(?:誠に|どうも)?(?:ありがと|有り?難)|[てで]も(?:いい|良い|よろしい)(?:です|でしょう)?[か？?]"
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
        pronouns: bool = False,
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
        self.min_score, self.pronouns = min_score, pronouns


class Insertion(NamedTuple):
    """Words that restored text writes in at `offset`: an omitted argument, or a name in place of a pronoun."""

    offset: int
    text: str  # an argument's has its particle; it is escaped for the text's markup
    predicate: int | None  # an argument's predicate, as its place in `Analysis.predicates`
    case: Case | None
    replaces: str = ""  # the pronoun, which starts at `offset`

    def to_dict(self) -> dict[str, Any]:
        found = {
            "offset": self.offset,
            "text": self.text,
            "predicate": self.predicate,
            "case": self.case and str(self.case),
        }
        return {**found, "replaces": self.replaces} if self.replaces else found


class _Draft(NamedTuple):
    offset: int
    text: str
    argument: Argument


def written_in(text: str, origin: int, found: Iterable[Insertion], marked: bool) -> str:
    """Return a stretch of text, which starts at the offset `origin`, with these insertions."""
    pieces, done = list[str](), 0
    for insertion in found:
        at = max(insertion.offset - origin, done)
        pieces += text[done:at], f"[{insertion.text}]" if marked else insertion.text
        done = at + len(insertion.replaces)
    return "".join([*pieces, text[done:]])


def insertions(
    document: Document, predicates: Sequence[Predicate], mentions: Mapping[int, Linked], choice: Choice
) -> list[Insertion]:
    """Return the insertions in text order. Parentheticals are notes rather than clauses, and are left alone."""
    tokens, found = document.parse.tokens, []
    places = Places(Document(document.parse, document.row))  # for a piece of a stream, with the sentences before it
    text, escape = tokens.markups[document.row] or Markup(document.text)
    wording = Wording(text, places, Dialogue(tokens.turns[document.row]), choice.words, mentions, choice.min_score)
    numbers = {id(predicate): number for number, predicate in enumerate(predicates)}
    for sentence, group in groupby(predicates, lambda each: places.sentence(each.head)):
        own = [*group]
        if not any(each.is_zero and each.score >= choice.min_score for one in own for each in one.arguments):
            continue
        # Of two predicates in one bunsetsu, the first has the arguments: 読み|始める.
        by_node = {places.node(each.head): each for each in reversed(own)}
        for offset, words, argument in _Sentence(text, sentence, by_node, places, wording, choice).insertions():
            while offset and text[offset - 1] == OPENING:
                offset -= 1
            found.append(Insertion(offset, escape(words), numbers[id(argument.predicate)], argument.case))
    if choice.pronouns and (rows := document.sentence_rows):
        names = wording.for_pronouns(int(tokens.sentence_span[rows.start, 0]))
        found += [Insertion(each.span[0], escape(name), None, None, each.text) for each, name in names]
        found.sort(key=lambda insertion: insertion.offset)
    return found


class _Sentence:
    """Chooses one sentence's insertions. An entity is inserted at most once in it, and once in each quotation."""

    def __init__(
        self,
        text: str,
        sentence: int,
        predicates: dict[Node, Predicate],
        places: Places,
        wording: Wording,
        choice: Choice,
    ) -> None:
        tree = places.main_tree(sentence)
        self._text, self._tree, self._places, self._wording, self._choice = text, tree, places, wording, choice
        self._predicates = {node: predicates[node] for node in tree if node in predicates}
        self._clauses = Clauses(tree, set(self._predicates), places.open_quotation(sentence))
        self._mentions: dict[tuple[str, ...], list[Node]] = {}  # memo: the bunsetsu whose noun ends in these names

    def insertions(self) -> list[_Draft]:
        found: dict[_Key, _Draft] = {}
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
                    entity = self._wording.entity(argument)
                    quotation = self._clauses.quotation(self._places.word(predicate.head))
                    chains.setdefault((entity, quotation), {})[node] = argument
        return chains

    def _for_chain(self, chain: dict[Node, Argument]) -> _Draft | None:
        """Choose one insertion for a whole chain: a subject as the topic if possible, an object at its first verb."""
        if any(self._is_said(argument, node) for node, argument in chain.items()):
            return None
        main = {node for node, argument in chain.items() if argument.case is Case.NOM and node in self._clauses.main}
        for node in sorted(chain, key=lambda node: node not in main):
            argument = chain[node]
            if (words := self._words(argument)) and self._has_room(node, argument):
                if (offset := self._place(node, chain)) is None or plain(self._text[offset : offset + 200]).startswith(
                    words
                ):
                    continue
                topic = node in main or any(
                    self._has_room(each, chain[each]) and self._place(each, chain) == offset for each in main
                )
                felt = argument.case is Case.ACC and argument.predicate.lemma in _FEELINGS
                return _Draft(offset, words + ("は" if topic else "が" if felt else PARTICLES[argument.case]), argument)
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
        names = self._wording.names(argument)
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
        return self._wording.words(argument, self._clauses.quotation(self._places.word(argument.predicate.head)))

    def _has_room(self, node: Node, argument: Argument) -> bool:
        """Whether the predicate heads a real clause in which no other phrase already fills this case."""
        predicate = argument.predicate
        word = self._places.word(predicate.head)
        before = plain(self._text[max(word.start - 200, 0) : word.start])[-4:]
        if _FORMULA.search(before + plain(self._text[word.start : predicate.span[1]])):
            return False
        courtesy = argument.case is not Case.ACC and _COURTESY.search(self._text[word.start : word.start + 30])
        if courtesy and word.start + courtesy.start() <= predicate.span[1]:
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
        return not rival and not any(map(_may_be_subject, node.dependents)) and not _is_command(node)


def _may_be_subject(node: Node) -> bool:
    """MeCab takes some nouns in hiragana for verbs, so いもうとは is no noun phrase, although it is the subject."""
    in_kana = all("ぁ" <= word.surface[0] <= "ん" or word.is_symbol for word in node.words)
    marked = particles(node)[-1:] in (["は"], ["が"])
    return in_kana and marked and not node.dependents and node.words[node.content].is_a("動詞", "形容詞", "フィラー")


def _is_command(node: Node) -> bool:
    """Whether it is a command or a proposal (走れ, 走るな, 行きましょう), but not a request with ください."""
    words = [word for word in node.words if not word.is_a("記号", "助詞")]
    if words and words[-1].is_a("動詞") and words[-1].form == "基本形" and particles(node) == ["な"]:
        return True
    return bool(words) and (
        (words[-1].form.startswith("命令") and words[-1].lemma not in ("くださる", "下さる", "ます"))
        or (words[-1].lemma == "う" and words[-2:][0].lemma not in ("だ", "です", "ある"))
    )
