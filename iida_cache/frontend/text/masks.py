"""Masks what is not a word: emoji, emoticons, list markers and markup. Each URL is reduced to one token.

MeCab would tag these as nouns. Masking overwrites them with control characters, so that offsets do not change.
"""

import re
from collections.abc import Callable
from functools import cache

SILENT = "\0"  # stands for a character that belongs to the one before it, or that has no width
# Characters under these masks belong to their sentence, but produce no tokens.
LAYOUT = "\1"  # a bullet, or an inline tag
EMOTE = "\2"  # an emoji or an emoticon, which may end a sentence
BREAK = "\3"  # an HTML tag that ends a line, such as <br> or </p>
MASKS = LAYOUT + EMOTE + BREAK
NAME = "\ufdd3"  # with SILENT after it, stands for a name that MeCab would cut up, such as C++

OPENERS, CLOSERS = "「『（［｛【〔〈《“", "」』）］｝】〕〉》”"
PICTURES = "\U0001f000-\U0001faff⌚⌛⏩-⏺☀-☿♠-♬♻-➿⭐⭕"
# One of these particles after an emoji, a number or a tag shows that it is used as a noun.
PARTICLE = "(?:を|から|[がのにはもとでへや]{1,2}(?![ぁ-ん]))"


def lazy(pattern: str) -> Callable[[], re.Pattern[str]]:
    """Compile a pattern on first use. Most texts never need these, and a class of kanji takes a millisecond."""
    return cache(lambda: re.compile(pattern))


# A pattern that scans all text starts with a literal or a class, which lets `re` skip ahead to it.
_PATH = "[！＃-＇＊-；＝？-Ｚ＿ａ-ｚ〜−]"
_URL = lazy(
    f"[ｈｆｗ](?:ｔｔｐｓ?：／／|ｔｐ：／／|ｗｗ．(?=[ａ-ｚ０-９−]{{1,63}}．[ａ-ｚ]))(?:{_PATH}|（{_PATH}{{1,99}}）)+(?<![！？．，：；＊＇])"
)
_NAME_IN_LATIN = lazy("[Ａ-Ｚ][ａ-ｚ]{2,20}(?=！$)")
_INTERJECTION = lazy(
    "Ｔｈａｎｋｓ|Ｈｅｌｌｏ|Ｙｅｓ|Ｙｅａｈ|Ｗｏｗ|Ｇｏｏｄ|Ｎｉｃｅ|Ｇｒｅａｔ|Ｃｏｏｌ|Ｓｏｒｒｙ|Ｂｙｅ|Ｈｅｙ|Ｗｅｌｃｏｍｅ|Ｎｅｗ"
)
_END_MARK_IN_NAME = re.compile(
    r"[！。](?<=[^\Wぁ-ん０-９].)(?:(?=(?P<particle>を|[がのはにもで](?![ぁ-ん、。！？…])))|(?<=[ａ-ｚ]！)(?=[^\Wぁ-ん０-９ａ-ｚ]))"
)
_DRAWN_OUT = re.compile("[ー〜](?<=[ぁ-ん].)(?:(?<=[まで].)[ー〜]*(?=す)|(?<![たるなねよ].)[ー〜]*(?=[いん]))")

_WORD = "[Ａ-Ｚａ-ｚ０-９＿]"
_NAME_SIGN = re.compile("[＋＃＄｛％＜△▲○◯●〇×✕□■◇＊]")
_NAMES = lazy(
    "(?=[＋＃＄｛％＜△▲○◯●〇×✕□■◇＊])(?:"
    "[＋＃](?<=[Ａ-Ｚａ-ｚ].)(?:＋[０-９]{0,2}|＃)?(?=[ぁ-ん、。」）／ ]|言語)"  # the end of C++ or C#
    "|＄?｛｛? ?[^｛｝、。 \n]{1,40} ?｝｝?"  # placeholders in templates
    f"|％(?<![０-９]％)(?:[０-９]＄|（{_WORD}{{1,30}}）)?[ｓｄｆ＠](?!{_WORD})|＄[Ａ-Ｚａ-ｚ＿]{_WORD}{{0,30}}"
    f"|＜[Ａ-Ｚａ-ｚ]{_WORD}{{0,30}}＞(?={PARTICLE}|さん|様)"
    # Signs in place of a name that is withheld: △△さん.
    "|[△▲○◯●〇×✕□■◇＊](?<![一二三四五六七八九△▲○◯●〇×✕□■◇＊].)"
    f"(?:[△▲○◯●〇×✕□■◇]{{1,3}}(?={PARTICLE}|で|だ|[市町村県区駅店部課年月日円様氏君社]|さ[んま]|くん|ちゃん|株式|商事|大学|先生)"
    "|＊{0,2}(?=さん|様|氏)))"
)
_LATIN_WORD = lazy(f"{_WORD}{{1,20}}$")
_TAG = lazy(
    "＜(?:(?P<block>(?:ｂｒ ?／?|／(?:ｐ|ｄｉｖ|ｌｉ|ｔ[ｄｈｒ]|ｈ[１-６]|ｔｉｔｌｅ))＞)"
    f"|／[ａ-ｚ１-６]+＞|[ａ-ｚ][ａ-ｚ１-６]*(?: [ａ-ｚ−]+＝[^＜＞\n]{{1,300}})? ?／?＞(?!{PARTICLE}))"
)
_MARKDOWN = lazy("[＊｀](?:(?<=＊)＊{1,2}|(?<=｀))")
_LINK = lazy(f"［([^［］\n]{{1,200}})］(（ＵＲＬ{SILENT}*）)")
_MARKER = (
    "＃{1,6} |＞|[−＊＋] |［[ ｘ]］|＠[Ａ-Ｚａ-ｚ０-９＿]+ |＠[ァ-ヿ一-鿿々]{1,10}(?:さん)? "
    "|[・•‣◦※→]|(?P<shape>[■-◯])(?!(?P=shape))"
    f"|[①-⑳❶-❿]|[０-９]{SILENT}?\u20e3|[０-９]{{1,2}}(?:．[０-９]{{1,2}})*[．）](?![０-９．])|（[０-９]{{1,2}}）"
)
_BULLETS = re.compile(f"[\n。](?P<run>(?: {{0,16}}(?:{_MARKER})(?!{PARTICLE}|・)){{1,4}})")
_RUN_ON_BULLET = re.compile(
    f"[・•■-◯①-⑳](?:(?<= .)|(?<=[まで]す.)|(?<=した.)|(?<=さい.)|(?<=せん.))(?![ ・■-◯]|{PARTICLE})"
)

_EMOJI = re.compile(f"[{PICTURES}][{PICTURES}{SILENT}♀♂]*")
_FACE = lazy(
    "（(?:笑+|泣|汗|涙|怒|爆|照|苦笑|爆笑|(?=[^（）\n]{0,12}[＾＿´｀ωдД∀▽≧≦￣°゜◕])"
    "(?:(?![ぁ-ヺ一-鿿]{2}|[０-９Ａ-Ｚａ-ｚ]{2})[^（）\n]){2,14})）(?:／|[ノゞｖｍ](?![ァ-ヿａ-ｚ]))?"
)
_ARM = lazy(f"[＼ヽヾｍΣ](?={EMOTE})")
_LAUGH = re.compile(
    f"[ｗ笑＾ｏ](?<=[ぁ-ん。！？〜ー{EMOTE}].)"
    "(?:(?<=ｗ)ｗ*+(?![ａ-ｚＡ-Ｚ０-９．]|[をがのに])|(?<=笑)(?=[ 。\n])|(?<=＾)＿?＾；?|(?<=ｏ)ｒｚ)"
)
_NOUN_END = lazy("[ァ-ヿ一-鿿々Ａ-Ｚａ-ｚ０-９]|さん|ちゃん|くん")
_PARTICLE = lazy(PARTICLE)


def mask_addresses(text: str) -> str:
    """Replace each URL with the single word ＵＲＬ, padded with SILENT to the same length."""
    if "：／／" not in text and "ｗｗｗ．" not in text:
        return text
    return _URL().sub(lambda url: "ＵＲＬ".ljust(len(url[0]), SILENT), text)


def mask(text: str) -> str:
    """Mask markup, bullets, emoji, emoticons and other non-words. URLs must have been replaced already."""
    text = _END_MARK_IN_NAME.sub(_name, _mask_names(text))
    text = _DRAWN_OUT.sub(lambda found: SILENT * len(found[0]), text)
    if "＜" in text:
        text = _TAG().sub(lambda tag: (BREAK if tag["block"] else LAYOUT) * len(tag[0]), text)
    if "］（" in text:
        text = _LINK().sub(lambda link: LAYOUT + link[1] + LAYOUT * (len(link[2]) + 1), text)
    if "（" in text:
        text = _FACE().sub(_emote, text)
        text = _ARM().sub(EMOTE, text) if EMOTE in text else text
    if "＊＊" in text or "｀" in text:
        text = _MARKDOWN().sub(lambda found: LAYOUT * len(found[0]), text)
    text = _BULLETS.sub(_bullets, f"\n{text}\n")
    text = _EMOJI.sub(_emoji, _RUN_ON_BULLET.sub(LAYOUT, text))
    return _LAUGH.sub(_emote, text)[1:-1]


def _mask_names(text: str) -> str:
    if not _NAME_SIGN.search(text):
        return text
    pieces, done = list[str](), 0
    for name in _NAMES().finditer(text):
        start = name.start()
        if name[0][0] in "＋＃" and (word := _LATIN_WORD().search(text, max(start - 20, done), start)):
            start = word.start()
        pieces += text[done:start], NAME.ljust(name.end() - start, SILENT)
        done = name.end()
    return "".join([*pieces, text[done:]])


def _name(mark: re.Match[str]) -> str:
    """Mask a ！ or 。 that is part of a name rather than a sentence end: Yahoo!ニュース, モーニング娘。の."""
    word = _NAME_IN_LATIN().search(mark.string, max(mark.start() - 21, 0), mark.end())
    return SILENT if mark["particle"] or (word and not _INTERJECTION().fullmatch(word[0])) else mark[0]


def _bullets(found: re.Match[str]) -> str:
    return found[0][0] + re.sub("[^ ]", LAYOUT, found["run"])


def _emote(found: re.Match[str]) -> str:
    return EMOTE * len(found[0])


def _emoji(found: re.Match[str]) -> str:
    """Keep an emoji that is used as a noun (🍣を食べた), and mask one that only decorates (猫🐱が)."""
    text, (start, end) = found.string, found.span()
    attached = any(_NOUN_END().fullmatch(text, max(start - size, 0), start) for size in (1, 2, 3))
    if attached or not _PARTICLE().match(text, end):
        in_name = found[0] in ("☆", "★") and text[start - 1] not in "たすいるだねよう" and text[end].isalpha()
        return LAYOUT if in_name else _emote(found)  # まどか☆マギカ
    return found[0][0].ljust(end - start, SILENT)
