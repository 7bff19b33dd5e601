"""Rules on a sentence's clause structure that decide where a restored subject or object reads naturally."""

from bisect import bisect_left, bisect_right
from functools import cached_property

from iida_cache.frontend.text.masks import CLOSERS, OPENERS
from iida_cache.restore.trees import Node, Tree, Word

_TOPICS = {"は", "も"}
_COORDINATING = set("て で し が けど けれど けれども から ので のに つつ ながら ものの たり".split())
_SETTINGS = set("とき 時 際 後 あと 前 ため 為 場合 間 うち ころ 頃 まま 上 結果 ところ".split())
# A clause that modifies one of these nouns counts as the main clause: 台風は上陸する見込みだ.
_MODAL_NOUNS = set("予定 見込み 見通し 方針 計画 考え 意向 構え 模様 様子 はず わけ つもり ところ".split())
_CALLS = (*"さん ちゃん くん 君 様 さま 先生 先輩 部長 課長 社長 みんな 了解".split(),)
_LEAD_INS = "、。！？…‥―—−・※＊★☆→：" + CLOSERS
_STOPS = {"。", "！", "？"}


def particles(node: Node) -> list[str]:
    return [word.surface for word in node.ending if word.is_a("助詞")]


def is_noun(node: Node) -> bool:
    """Whether the bunsetsu names an entity, rather than a time, a manner or a quantity."""
    word = node.words[node.content]
    return word.is_a("名詞") and not word.is_a("副詞可能", "形容動詞語幹", "助数詞")


def is_topic(node: Node) -> bool:
    """Whether it is a noun marked only by は or も: 花子は and 花子も, but not 駅では."""
    return len(node.ending) == 1 and node.ending[0].surface in _TOPICS and node.words[node.content].is_a("名詞")


def is_subject(node: Node) -> bool:
    return any(word.surface == "が" and word.is_a("格助詞") for word in node.ending)


def is_adnominal(node: Node) -> bool:
    """Whether it modifies a noun: 買った in 買った傘, 駅の in 駅の前."""
    last = (node.ending or [node.words[node.content]])[-1]
    return node.head is not None and (last.form in ("基本形", "体言接続") or last.is_a("連体化", "連体詞"))


def _is_reported(node: Node) -> bool:
    """Whether it is what someone says, thinks or asks: 来ると in 来ると思う."""
    return node.head is not None and any(word.is_a("格助詞") or word.surface == "か" for word in node.ending)


class Clauses:
    """The clause structure of one dependency tree. `predicates` are the bunsetsu that contain a predicate.

    `subject_place` and `object_place` return the character offset at which to insert an argument, or None if there is
    no good place.
    """

    def __init__(self, tree: Tree, predicates: set[Node], quotation: Word | None = None) -> None:
        """`quotation` is the opening bracket of one that the sentence starts in."""
        self.tree, self._predicates = tree, predicates
        self._first = list(range(len(tree)))  # the first bunsetsu of each bunsetsu's subtree
        self._clausal = [node in predicates for node in tree]  # whether that subtree contains a predicate
        for node in tree:
            if node.head and node.head.index > node.index:
                self._first[node.head.index] = min(self._first[node.head.index], self._first[node.index])
                self._clausal[node.head.index] |= self._clausal[node.index]
        self._opener: dict[Word, Word | None] = {}
        opened: list[Word | None] = [None, quotation] if quotation else [None]
        for word in (word for node in tree for word in node.words):
            if (opener := opened[-1]) and _closes(word, opener):
                self._opener[word] = opened.pop()
                continue
            self._opener[word] = opened[-1]
            if word.surface[-1] in OPENERS + "〝":
                opened.append(word)

    def quotation(self, word: Word) -> Word | None:
        """The bracket that opens the innermost quotation around a word."""
        return self._opener.get(word)

    @cached_property
    def main(self) -> set[Node]:
        """The heads of main clauses, whose subject can take は: each ends the sentence or is conjoined with one."""
        found: set[Node] = set()
        for node in reversed(self.tree):  # a head comes after its dependents
            if not node.head or self._ends_sentence(node) or (node.head in found and _is_conjoined(node, node.head)):
                found.add(node)
        return found

    def _is_adverbial(self, node: Node) -> bool:
        """Whether the bunsetsu heads an adverbial clause: 雨が降ったので, 駅に着いたとき."""
        if node in self._predicates:
            return not _is_reported(node) and not is_adnominal(node)
        return self._clausal[node.index] and node.words[node.content].lemma in _SETTINGS

    def subject_place(self, predicate: Node, word: Word, sharing: list[int]) -> int | None:
        """Place a subject at the clause's start, after any connectives and leading clauses with another subject.

        `word` is the predicate's main word. `sharing` has the sorted indices of the bunsetsu that share this subject.
        """
        start, clause = self._first[predicate.index], predicate
        while True:
            for node in clause.dependents:
                shared = bisect_left(sharing, self._first[node.index]) < bisect_right(sharing, node.index)
                if shared and self._is_adverbial(node):
                    clause = node
                    break
                if self._stands_apart(node) or (self._is_adverbial(node) and _is_closed(node)):
                    start = node.index + 1
            else:
                return self._offset(start, predicate, word)

    def object_place(self, predicate: Node, word: Word) -> int | None:
        """Place an object after the subject and any clause, but before phrases tied to the verb: [傘を]大切にする."""
        start = predicate.index
        for node in reversed(predicate.dependents):
            bound = node.index + 1 == predicate.index and _is_bound(node, predicate)
            apart = self._stands_apart(node) or _has_comma(node) or is_subject(node) or "は" in particles(node)
            if apart or (not bound and (is_topic(node) or self._clausal[node.index])):
                break
            if node in self._predicates and node.dependents and self._is_adverbial(node):
                start = node.index if node.words[node.content].is_a("形容詞", "名詞") else start
                break
            start = self._first[node.index]
        return self._offset(start, predicate, word)

    def _stands_apart(self, node: Node) -> bool:
        """Whether it is outside the clause: a connective, interjection, label, leading と or complete sentence."""
        word = node.words[node.content]
        opens = (
            word.is_a("接続詞", "感動詞", "フィラー")
            or node.words[0].is_a("助詞")
            or node.words[-1].surface in "】］："
        )
        return opens or node.words[-1].surface[-1] in _STOPS

    def _ends_sentence(self, node: Node) -> bool:
        """Whether it ends a sentence, which may be one inside a quotation, or closes quoted speech."""
        closing = node in self._predicates and any(word.surface[-1] in "」』" for word in node.words[node.content :])
        return closing or node.words[-1].surface[-1] in _STOPS

    def _offset(self, start: int, predicate: Node, word: Word) -> int | None:
        """Return the offset of the first bunsetsu from `start` on in the same quotation and sentence as `word`."""
        quotation, place = self.quotation(word), None
        while start < predicate.index and _is_call(self.tree[start], self.tree[start + 1]):
            start += 1
        while start and _may_be_one_word(self.tree[start - 1].words[-1], self.tree[start].words[0]):
            start -= 1
        for node in self.tree[start : predicate.index + 1]:
            opening = True  # still at the start of this bunsetsu, apart from punctuation
            for each in node.words:
                level = self.quotation(each) is quotation
                if each is quotation or (level and each.surface[-1] in _STOPS):
                    place = None
                elif place is None and level and opening and each.surface[0] not in _LEAD_INS:
                    place = each.start
                if each is word:
                    break
                opening &= each is quotation or each.surface[0] in _LEAD_INS
        return place


def _is_conjoined(node: Node, head: Node) -> bool:
    last = (node.ending or [node.words[node.content]])[-1]
    modal = is_adnominal(node) and head.words[0].lemma in _MODAL_NOUNS and not particles(head)
    return (last.surface in _COORDINATING and not last.is_a("格助詞")) or modal or last.form.startswith("連用")


def _is_call(node: Node, following: Node) -> bool:
    """Whether it addresses or answers someone, and so stays first: 田中さん、 and 了解、."""
    calls = node.words[node.content].lemma.endswith(_CALLS)
    return calls and not node.ending and (_has_comma(node) or following.words[0].spaced)


def _may_be_one_word(before: Word, after: Word) -> bool:
    """MeCab often cuts a word in hiragana into short ones, as in ただ|いま. A particle or an ending is a safe edge."""
    if not ("ぁ" <= before.surface[-1] <= "ん" and "ぁ" <= after.surface[0] <= "ん") or after.spaced:
        return False
    return before.is_a("名詞", "接頭詞", "フィラー") or (before.is_a("接続詞", "感動詞") and len(before.surface) < 3)


def _closes(word: Word, opener: Word) -> bool:
    return word.surface[0] in ("＂〟" if opener.surface[-1] == "〝" else CLOSERS)


def _is_closed(node: Node) -> bool:
    """Whether a clause is set off from what follows, unlike すごく or 歩いて."""
    return _has_comma(node) or any(word.is_a("接続助詞") and word.surface not in "てで" for word in node.ending)


def _has_comma(node: Node) -> bool:
    return node.words[-1].is_a("読点")


def _is_bound(node: Node, predicate: Node) -> bool:
    """Whether a phrase forms a unit with the predicate after it: 大切に|する, 持って|帰る, 読むことが|できる."""
    light = predicate.words[predicate.content].lemma in ("する", "なる", "できる", "出来る")
    return (light and "を" not in particles(node)) or (not node.dependents and not is_topic(node))
