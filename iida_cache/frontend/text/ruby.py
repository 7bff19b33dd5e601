"""Hides readings and editors' notes in the notation of Aozora Bunko, which sites for web novels use too.

｜山田《やまだ》は読《よ》んだ［＃「読んだ」に傍点］ is read as 山田は読んだ.
"""

import re
from contextlib import suppress

from iida_cache.frontend.text.markup import CONTINUED, HIDDEN, NAME_END, OPENING, hidden
from iida_cache.frontend.text.masks import lazy

_NOTE = "［＃(?:[^［］\n]|［[^［］\n]{0,200}］){1,300}］"
_NOTES, _DESCRIBED = lazy(_NOTE), lazy(f"※{_NOTE}")
_CODE = lazy(r"U\+(?P<unicode>[0-9A-F]{4,5})|(?<![\d-])(?P<plane>[12])-(?P<row>\d\d?)-(?P<cell>\d\d?)")
_DOTS = lazy("《《([^《》\n]{1,100})》》")
_MARKED = lazy("[｜|]([^｜|《》\n]{1,80})(《[^《》\n]{1,60}》)")
# Without ｜, the brackets may hold a title. They are a reading if they hold kana and follow kanji or Latin letters.
_BASE = lazy(f"[㐀-鿿豈-﫿々〆〇ヶA-Za-zＡ-Ｚａ-ｚ\U00020000-\U0003ffff{CONTINUED}{NAME_END}]")
_READING = lazy("《[ぁ-ヿ／″＼ ]{1,40}》")
# After these nouns they hold a title, unless they end as the noun's reading does.
_WORKS = {"小説": "せつ", "映画": "が", "絵画": "が", "作品": "ひん", "表作": "さく", "歌劇": "げき", "楽曲": "きょく"}


def hide_ruby(text: str) -> str:
    """Return the visible copy of a text. See `frontend.text.markup`."""
    if "［＃" in text:
        text = _NOTES().sub(hidden, _DESCRIBED().sub(_rare_character, text))
    if "《" in text:
        text = _DOTS().sub(lambda found: OPENING * 2 + found[1] + HIDDEN * 2, text)
        text = _MARKED().sub(lambda found: OPENING + found[1] + HIDDEN * len(found[2]), text)
        text = _READING().sub(_reading, text)
    return text


def _reading(found: re.Match[str]) -> str:
    base = found.string[max(found.start() - 400, 0) : found.start()].rstrip(HIDDEN)[-2:]  # a note may come between
    return hidden(found) if _BASE().match(base[-1:]) and found[0].endswith(_WORKS.get(base, "") + "》") else found[0]


def _rare_character(note: re.Match[str]) -> str:
    """Shift_JIS lacks some kanji, so a note describes them and gives their place in JIS X 0213 or in Unicode."""
    with suppress(ValueError):
        if (code := _CODE().search(note[0])) and code["unicode"]:
            return chr(int(code["unicode"], 16)).ljust(len(note[0]), CONTINUED)
        if code:
            data = b"\x8f" * (code["plane"] == "2") + bytes([0xA0 + int(code["row"]), 0xA0 + int(code["cell"])])
            return data.decode("euc_jis_2004").ljust(len(note[0]), CONTINUED)
    return (OPENING + "※").ljust(len(note[0]) - 1, CONTINUED) + NAME_END
