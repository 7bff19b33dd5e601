"""KNP output. Arguments are <rel> tags as in the Kyoto corpora: <rel type="ガ" target="太郎" sid="1-1" id="0"/>."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from urllib.parse import quote

from iida_cache.api.analysis import Analysis, prose_of
from iida_cache.arguments import Argument, Case, Mention, Predicate, Referent
from iida_cache.formats.records import Record
from iida_cache.formats.writers.base import Writer, spelt
from iida_cache.formats.writers.word_lines import Chunk, word_lines
from iida_cache.restore.trees import Word
from iida_cache.terminal import one_line

_CASES = {Case.NOM: "ガ", Case.ACC: "ヲ", Case.DAT: "ニ"}
_REFERENTS = {Referent.AUTHOR: "著者", Referent.READER: "読者", Referent.GENERAL: "不特定:人"}
_TARGET = str.maketrans('"<>', "”＜＞")  # the tag syntax has no escapes
_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}

# Maps IPADIC tags to JUMAN's part of speech and subclass, with their ids. The longest matching prefix is used.
_JUMAN = {
    "記号": "特殊 1 記号 5",
    "記号-句点": "特殊 1 句点 1",
    "記号-読点": "特殊 1 読点 2",
    "記号-括弧開": "特殊 1 括弧始 3",
    "記号-括弧閉": "特殊 1 括弧終 4",
    "記号-空白": "特殊 1 空白 6",
    "動詞": "動詞 2 * 0",
    "動詞-非自立": "接尾辞 14 動詞性接尾辞 7",
    "動詞-接尾": "接尾辞 14 動詞性接尾辞 7",
    "形容詞": "形容詞 3 * 0",
    "助動詞": "助動詞 5 * 0",
    "名詞": "名詞 6 普通名詞 1",
    "名詞-サ変接続": "名詞 6 サ変名詞 2",
    "名詞-固有名詞": "名詞 6 固有名詞 3",
    "名詞-固有名詞-地域": "名詞 6 地名 4",
    "名詞-固有名詞-人名": "名詞 6 人名 5",
    "名詞-固有名詞-組織": "名詞 6 組織名 6",
    "名詞-数": "名詞 6 数詞 7",
    "名詞-非自立": "名詞 6 形式名詞 8",
    "名詞-非自立-副詞可能": "名詞 6 副詞的名詞 9",
    "名詞-副詞可能": "名詞 6 時相名詞 10",
    "名詞-形容動詞語幹": "形容詞 3 * 0",
    "名詞-接尾": "接尾辞 14 名詞性名詞接尾辞 2",
    "名詞-接尾-助数詞": "接尾辞 14 名詞性名詞助数辞 3",
    "副詞": "副詞 8 * 0",
    "助詞": "助詞 9 接続助詞 3",
    "助詞-格助詞": "助詞 9 格助詞 1",
    "助詞-係助詞": "助詞 9 副助詞 2",
    "助詞-副助詞": "助詞 9 副助詞 2",
    "助詞-終助詞": "助詞 9 終助詞 4",
    "接続詞": "接続詞 10 * 0",
    "連体詞": "連体詞 11 * 0",
    "感動詞": "感動詞 12 * 0",
    "フィラー": "感動詞 12 * 0",
    "接頭詞": "接頭辞 13 名詞接頭辞 1",
}

_Phrase = list[Word]  # a base phrase


class KnpWriter(Writer):
    def render(self, analysis: Analysis, record: Record, number: int) -> str:
        # rhoknp tells documents apart by their S-IDs, and allows few characters in them.
        # An id that must change gets the document's number, or a.b and a/b would both become a_b.
        name = given = one_line(str(analysis.id))
        if record.repeated or not re.fullmatch("[A-Za-z0-9_-]+", given):
            stem = re.sub("[^A-Za-z0-9_-]", "_", given) + "_" if given.isascii() and given else ""
            name = f"{stem}document{number + 1}"
        comment = "" if name == given else " ID:" + re.sub(r"[%\s]", lambda found: quote(found[0]), given)
        document = _Document(analysis, name)
        return "".join(
            f"{line}\n" for index in range(len(document.sentences)) for line in document.lines(index, comment)
        )


class _Document:
    def __init__(self, analysis: Analysis, name: str) -> None:
        self._name, self._prose = name, prose_of(analysis)
        self._predicates = {predicate.head[1]: predicate for predicate in analysis.predicates}
        nouns = {each.head[1] for predicate in analysis.predicates for each in predicate.arguments if each.head}
        self._links = {
            later.head[1]: earlier for each in analysis.entities for earlier, later in pairwise(each.mentions)
        }
        nouns |= self._links.keys() | {each.head[1] for each in self._links.values()}
        self._heads = nouns | self._predicates.keys()  # tokens are identified by their end offsets
        self.sentences = [[(chunk, self._split(chunk)) for chunk in chunks] for chunks in word_lines(analysis)]
        self._address = {
            word.end: f'sid="{name}-{number}" id="{index}"'
            for number, sentence in enumerate(self.sentences, 1)
            for index, phrase in enumerate(phrase for _, phrases in sentence for phrase in phrases)
            for word in phrase
        }

    def _split(self, chunk: Chunk) -> list[_Phrase]:
        """Split a bunsetsu into base phrases. Tags refer to these, so each holds at most one predicate or argument."""
        phrases: list[_Phrase] = [[]]
        taken = False
        for word in chunk.words:
            if phrases[-1] and (word.start in chunk.asides or (taken and word.end in self._heads)):
                phrases.append([])
                taken = False
            phrases[-1].append(word)
            taken |= word.end in self._heads
        return phrases

    def lines(self, number: int, comment: str) -> Iterator[str]:
        sentence = self.sentences[number]
        stops = list(accumulate(len(phrases) for _, phrases in sentence))
        yield f"# S-ID:{self._name}-{number + 1}{comment}"
        for (chunk, phrases), stop in zip(sentence, stops, strict=True):
            yield f"* {chunk.head}D"
            content = chunk.node.words[chunk.node.content].end if chunk.node else None
            for following, phrase in enumerate(phrases, stop - len(phrases) + 1):
                head = following if following < stop else -1 if chunk.head < 0 else stops[chunk.head] - 1
                ends = [word.end for word in phrase]
                main = next((end for end in ends if end in self._heads), content)
                tags = [self._rel("=", self._links[end]) for end in ends if end in self._links]
                tags += [self._tags(self._predicates[end]) for end in ends if end in self._predicates]
                yield f"+ {head}D {''.join(tags)}".rstrip()
                yield from (_morpheme(word) + (" <内容語>" if word.end == main else "") for word in phrase)
        yield "EOS"

    def _tags(self, predicate: Predicate) -> str:
        scores = ";".join(f"{_CASES[each.case]}/{each.score:.3f}" for each in predicate.arguments)
        rels = "".join(self._rel(_CASES[each.case], each.referent or each) for each in predicate.arguments)
        return f"{rels}<用言>" + (f"<項スコア:{scores}>" if scores else "")

    def _rel(self, relation: str, other: Argument | Mention | Referent) -> str:
        if isinstance(other, Referent):
            target = f'"{_REFERENTS[other]}"'
        else:
            assert other.head
            target = f'"{one_line(spelt(self._prose, other)).translate(_TARGET)}" {self._address[other.head[1]]}'
        return f'<rel type="{relation}" target={target}/>'


def _morpheme(word: Word) -> str:
    levels = [level for level in word.tags[:4] if level != "*"]
    starts = ("-".join(levels[:length]) for length in range(len(levels), 0, -1))
    pos = next((_JUMAN[start] for start in starts if start in _JUMAN), "未定義語 15 その他 1")
    if word.is_a("助動詞") and word.lemma in ("だ", "です"):
        pos = "判定詞 4 * 0"
    reading = (
        word.tags[7].translate(_HIRAGANA) if len(word.tags) > 7 and word.tags[7] not in ("", "*") else word.surface
    )
    lemma = word.surface if word.form == "*" else word.lemma
    forms = (form.replace(" ", "\\␣") for form in (word.surface, reading, lemma))
    return f'{" ".join(forms)} {pos} * 0 * 0 "IPADIC:{",".join(word.tags[:6])}"'
