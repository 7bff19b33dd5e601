"""Guesses whether a noun phrase is a man or a woman, so that 彼女 is not taken for 太郎."""

import numpy as np

from iida_cache.arrays import Array
from iida_cache.extractors.bunsetsu import BunsetsuAttributes
from iida_cache.extractors.lexicon import WordClasses
from iida_cache.scoring.features import stable_hash

MALE, FEMALE = 1, 2  # 0 is unknown

_NOUNS = WordClasses(
    {
        "male": """彼 かれ 男 男性 男子 男の子 少年 青年 紳士 父 父親 お父さん 父さん パパ 親父 兄 兄さん
            お兄さん 弟 息子 長男 次男 夫 亭主 旦那 彼氏 祖父 おじいさん お爺さん 爺さん 叔父 伯父 おじ
            おじさん 甥 王子""",
        "female": """彼女 女 女性 女子 女の子 少女 婦人 夫人 母 母親 お母さん 母さん ママ 姉 姉さん お姉さん 妹
            娘 長女 次女 妻 女房 細君 奥さん 奥様 嫁 祖母 おばあさん お婆さん 婆さん 老婆 叔母 伯母 おば
            おばさん 姪 姫 女王 王女 女優 女中 嬢 お嬢さん""",
    }
)
_GIVEN_NAME = stable_hash("名詞,固有名詞,人名,名")
# Only the last characters that nearly always tell a given name's gender.
_ENDINGS = {MALE: "郎朗夫男雄彦太助介輔吉蔵平也一二三治司之", FEMALE: "子美恵江枝代香奈菜花佳乃"}
_CODES = {gender: np.array([[ord(each)] for each in endings], np.uint32) for gender, endings in _ENDINGS.items()}


def genders(bunsetsu: BunsetsuAttributes) -> Array:
    """Return MALE, FEMALE or 0 for each bunsetsu, from a noun such as 母 or the end of a name such as 花子さん."""
    words, stem = bunsetsu.words, bunsetsu.stem
    male, female = ((words.last_char[stem] == codes).any(0) for codes in _CODES.values())
    by_name = (MALE * male + FEMALE * female) * (words.pos[stem] == _GIVEN_NAME)
    by_noun = _NOUNS(bunsetsu.head_bf)
    return np.where(by_noun, by_noun, np.maximum(by_name, _NOUNS(words.lemma[stem])))
