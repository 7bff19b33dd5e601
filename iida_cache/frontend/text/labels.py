"""Finds the labels that open a line: time stamps, numbers such as 第三条 and Q1, and speakers such as 田中: or ○議長.

MeCab would join a label to the noun after it. A speaker's label also says whose line it is.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from iida_cache.frontend.text.markup import HIDDEN, LABEL, OPENING, plain
from iida_cache.frontend.text.masks import PARTICLE, lazy

Tags = Callable[[str], list[list[str]]]  # gives each word of a text as its surface followed by its IPADIC features

_UNSEEN, _BLANK = f"[{HIDDEN}{OPENING}]", "[ \t\u3000]"
_DATE = r"(?:\d{2,4}[-/.年])?\d\d?[-/.月]\d\d?日?(?: ?[(（].[)）])?[ T,]{0,2}"
_TIME = rf"(?:{_DATE})?(?:午[前後] ?)?\d\d?[:：]\d\d(?:[:：]\d\d)?(?:[.,]\d{{1,3}})?(?: ?[AP]M)?"
_TIMES = rf"{_TIME}(?: ?(?:-->|[-〜～~]) ?{_TIME})?"
_NUMERAL = r"[\d一二三四五六七八九十百千〇]{1,6}"
_ARTICLE = rf"第{_NUMERAL}[条項章節号編款話](?:の{_NUMERAL}){{0,2}}(?:[(（][^()（）\n]{{1,30}}[)）])?"
_STAMP = re.compile(
    rf"\n(?=[\d\[［(（午第QAＱＡ問答質回一二三四五六七八九十イロハニホヘ{HIDDEN}{OPENING}]){_UNSEEN}*+"
    rf"(?:[\[［(（]{_TIMES}[\]］)）]|{_TIMES}(?={_BLANK})(?: -)?"
    rf"|(?:{_ARTICLE}|(?:[QAＱＡ問答]|質問|回答){_NUMERAL}){_UNSEEN}*+(?:[.．:：)）](?!\d)|(?={_BLANK})"
    r"|(?<=[)）])(?![ぁ-ん、第及又]))"
    rf"|[QAＱＡ][.．](?![A-Za-zＡ-Ｚａ-ｚ]| [A-Z][a-z])|[QＱ](?={_BLANK})"
    rf"|(?:\d\d?|[一二三四五六七八九十]|十[一二三四五六七八九]|[イロハニホヘ])(?=\u3000)){_BLANK}*+(?!{PARTICLE})"
)
_NAME = rf"[^\s。、，,！？!?:：「」『』【】〔〕\[\]<>＜＞{LABEL}]"
_SPEAKER = re.compile(
    rf"\n{_UNSEEN}*+(?P<stamp>{LABEL}[{HIDDEN}{OPENING}{LABEL}]*+)?+(?:[-・] ?)?"
    rf"(?:[○◯◎●◆](?P<titled>{_NAME}{{1,25}}+(?:{_BLANK}[^\s()（）]{{1,10}}[)）])?)(?=\s)"
    rf"|[【\[［<＜(（](?P<enclosed>[^\s()（）\[\]［］<>＜＞【】]{{1,12}}+"
    rf"(?: \w{{1,10}}+|\([ぁ-ー]{{1,12}}\))?)[】\]］>＞)）]"
    rf"(?!{PARTICLE})(?:[:：]| {_TIME}(?=[\r\n]))?"
    # Zoom's chat names the sender and the receiver.
    r"|(?(stamp)(?:From|開始) {1,2}(?P<sender>[^\n:]{1,30}?)(?: {1,2}(?:[Tt]o|に) [^\n:]{1,60})? ?:|(?!))"
    # Slack and Teams put the name and the time on a line of their own.
    rf"|(?P<name>{_NAME}{{1,24}}+(?: [^\W\dぁ-ん]{{1,10}}+)?)(?:(?P<time>{_BLANK}{{1,4}}\[?{_TIME}\]?)(?= ?[\r\n])"
    rf"|(?P<mark> ?[:：](?![\d/／:：])|\t|\u3000|「|(?(stamp) |(?!))))){_BLANK}*+"
)
_DIRECTION = lazy("[(（][^(（]*[ぁ-ん][)）]$")  # a stage direction or a reading after a name: 花子（小声で）
_ROLE = lazy(
    "(?i)(?:[員長者士師生客母父兄姉弟妹夫妻娘男女人官臣氏君様私僕俺彼]|さん|さま|くん|ちゃん|息子|司会|進行|自分|相手|事務局|受付"
    "|首相|総理|知事|教授|医|刑事|上司|部下|先輩|後輩|同僚|友達|子供|少年|青年|[男女]性|一同|スタッフ|オペレーター?|ユーザー?"
    "|アシスタント|ナレーター|ナレーション|ゲスト|ママ|パパ|ボット|\\d番"
    "|user|assistant|speaker)[ _]?[\\dA-ZＡ-Ｚ]{0,2}$"
)
# The names of fields in forms, mail and notes that could pass for a person.
_FIELD = lazy(
    "(?i)定員|[身全特延成]長|仕様|発生|(?:対象|出席|欠席|参加|送信|受信|作成|[著作訳])者|差出人|[注例問答訳件人笑泣]|[大個法]人"
    '|場所|会場|日時|議題|内容|備考|あらすじ|その\\d+|.*\\d[年月].*|.*".*|(?-i:[a-z]{1,2})|.*[件氏社品題署]名|.*[先日欄]'
    "|url|tel|fax|e?-?mail|from|to|b?cc|re|fwd?|subject|date|id|os|p\\.?s\\.?|nb|note|tips?|hint|todo|info|warning|error"
    "|(?:step|point|tips?|case|no\\.?) ?\\d*|[\\d\\W_]+"
)
_SPOKEN = lazy("[ぁ-んー。！？!?…〜～」]")
_HONORIFIC = lazy("(?:さん|さま|くん|ちゃん)$")
_COMMON_NOUNS = ("一般", "サ変接続", "副詞可能", "形容動詞語幹", "非自立", "接尾")


class Label(NamedTuple):
    """A speaker's label. The speech is the text from `end` up to the next label."""

    speaker: str
    start: int
    end: int
    lasting: bool  # whether the speech goes on after a blank line, as it does in minutes


def mask_labels(text: str, tags: Tags) -> tuple[str, list[Label]]:
    """Return the text with LABEL in place of each label's characters, and the speakers' labels in order."""
    text = _STAMP.sub(lambda stamp: "\n" + _masked(stamp[0][1:]), f"\n{text}\n")
    labels, pieces, done = [], list[str](), 0
    for found, speaker, speech in _speakers(text, tags):
        pieces += text[done : found.start() + 1], _masked(found[0][1:])
        done = found.end()
        labels.append(Label(speaker, found.start(), done - 1, found["titled"] is not None))
        if found["mark"] == "「":  # a line of a play is its speaker's own, and no quotation
            spoken, _, rest = speech.rpartition("」")
            pieces += spoken, _masked("」" + rest)
            done += len(speech)
    return "".join([*pieces, text[done:]])[1:-1], labels


def opens_with_label(line: str) -> bool:
    """Whether a line starts like a label, so that it cannot be the rest of a wrapped one."""
    speaker = _SPEAKER.match(f"\n{line}")
    return bool(_STAMP.match(f"\n{line}") or (speaker and not speaker["enclosed"] and speaker["mark"] != "「"))


def _masked(label: str) -> str:
    return "".join(each if each in (HIDDEN, OPENING) else LABEL for each in label)


def _speakers(text: str, tags: Tags) -> Iterator[tuple[re.Match[str], str, str]]:
    """Yield each speaker's label, with the name in it and the rest of its line."""
    for found in _SPEAKER.finditer(text):
        name = plain(found["titled"] or found["enclosed"] or found["sender"] or found["name"])
        mark = ":" if found["sender"] else (found["mark"] or "")[-1:].replace(" ", "\u3000")
        rest = text[found.end() : text.index("\n", found.end())].partition("\r")[0]
        speech = plain(rest).rstrip()
        if mark == "「" and not (speech.endswith("」") and speech.count("」") == 1):
            continue
        if _is_speaker(name, mark, speech, bool(found["stamp"]), tags):
            yield found, _DIRECTION().sub("", name), rest


def _is_speaker(name: str, mark: str, speech: str, stamped: bool, tags: Tags) -> bool:
    """Tell 田中: from 場所:, and ○議長 from a bullet. `stamped` says that a time stamp comes first."""
    name = re.sub("[(（].*", "", name)  # 委員長（山田太郎君）
    explicit = mark in (":", "：", "\t")
    if not name or _FIELD().fullmatch(name):
        return False
    if stamped and explicit:
        return True
    if speech and not _SPOKEN().search(_HONORIFIC().sub("", speech[:200])):  # 担当者：山田さん fills in a form
        return False
    if mark == "\u3000" and (not speech or re.match(PARTICLE, speech) or "人名" in tags(speech[:4])[0]):  # 山田　太郎は
        return False
    if mark == "「" and len(speech) <= 12 and all(word[1] == "名詞" for word in tags(speech[:-1])):  # 漱石「こころ」
        return False
    words = tags(name.rstrip("0123456789０１２３４５６７８９") or name)  # 手順1 is judged by its noun
    if mark == "\u3000" and name[-1] in "様殿" and "人名" in words[0]:  # a letter's greeting
        return False
    if len(words) == 1 and words[0][1] in ("接続詞", "副詞"):  # ただし：
        return False
    if not explicit and any(word[1] in ("助詞", "助動詞", "動詞") for word in words):
        return False
    surface, *last = words[-1]
    if _ROLE().search(name) or "人名" in last:
        return explicit or bool(speech) or mark == ""
    # Nicknames and rare surnames are unknown to the dictionary, which cuts them into single characters or guesses.
    common = last[0] == "名詞" and last[1] in _COMMON_NOUNS and last[6] != "*"
    common &= len(surface) > 1 or name[-1].isdigit()
    return explicit and len(name) <= 12 and not common and (len(name) <= 5 or all(word[1] != "助詞" for word in words))
