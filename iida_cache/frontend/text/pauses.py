"""Finds sentence boundaries that have no final punctuation, as in chat, slides and transcribed speech."""

import re

from iida_cache.frontend.text.masks import CLOSERS, EMOTE, LAYOUT, MASKS, OPENERS, PARTICLE, lazy

# Words that continue a sentence after ！, ？ or a closing quote: 本当？と聞いた, but not 本当？とても嬉しい.
QUOTATIVE = "と(?!ても|っても|ころ|にかく|もかく|りあえず|き|くに|うとう|なり|もだち)|って|なんて|など|を|、"
HINTS = f" 【…‥〜・．{LAYOUT}{EMOTE}"

# The last kana of a finished clause, and the polite endings, which seldom modify a noun.
_ENDED = "(?:[たるいうすだんくむぶつぐよねわぞぜさっー]|[かだいるたうす]な[ぁあ]?|[すのい]か|かも)(?<![さゃく]ん)"
_POLITE = "(?:です|でした|ません|ください|下さい|でしょう|ましょう|ます|ました)[よねか]?"
_OPENING = (
    "また|そして|でも|しかし|だから|よろしく|ありがと|[おご][^ぁ-ん]|[こそあ][のれちこ]"
    "|あと|どう|ぜひ|もし|まず|とても|すぐ"
)
_GOES_ON = lazy(
    f" *(?!で[もは])(?:{QUOTATIVE}|{PARTICLE}|[。！？{CLOSERS}]"
    "|けど|けれど|の[でにだ]|んで|みたい|です|でし|だ[ねよな。]|[しねよかい](?![ぁ-ん]))"
)
_WORD = lazy(f"[ {LAYOUT}]{{0,300}}[^ {MASKS}…‥〜]")

_HINT = re.compile(f"[{HINTS}](?:(?<=[ぁ-んー].)|(?<={EMOTE}))")
# A match of _PAUSE or _RUN_ON ends where the sentence ends.
_PAUSE = lazy(
    f"{_ENDED}(?: ?[…‥〜{EMOTE}]|・・|．．)[…‥〜・．{EMOTE}]*"
    f"|{_POLITE}(?= +(?:[^ぁ-ん]|{_OPENING})|[【{LAYOUT}])"
    f"|[^ 、はがをにのともでてへやしらば{OPENERS}{MASKS}]{EMOTE}+|{EMOTE}(?= )"
)
_RUN_ON = lazy(
    f"(?=[ぁ-んー下])(?:{_ENDED}(?= +[^ ])"
    "|(?<![覚冷済励澄悩醒さおあな])(?<!ます)(?<!ただき|いたし|ござい)(?<!頂き|致し|され|おり|なり|りし)"  # 冷ました湯
    rf"{_POLITE}(?=[^\Wぁ-んー０-ｚ]|{_OPENING}))"
)
_PHRASES_SPACED = re.compile(r" (?<=[をにがはの] )[^\W０-ｚ]")  # as in books for children


def pauses(line: str) -> list[re.Match[str]]:
    """Return a match that ends at each unpunctuated sentence boundary in the line.

    A boundary is a finished clause before an emoji, an ellipsis or a bullet. In a line without 、 or 。, weaker cues
    count too: a space after a finished clause, or a polite ending that runs straight into the next sentence.
    """
    found = [*_PAUSE().finditer(line)] if _HINT.search(line) else []
    if "。" not in line and "、" not in line and not _PHRASES_SPACED.search(line):
        found += _RUN_ON().finditer(line)
    return [each for each in found if _WORD().match(line, each.end()) and not _GOES_ON().match(line, each.end())]
