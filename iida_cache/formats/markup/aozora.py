"""Text files of Aozora Bunko. The key to the notation and the colophon are hidden; any text may have its ruby."""

import re

from iida_cache.document import Markup
from iida_cache.frontend.source import Source
from iida_cache.frontend.text.markup import hidden

_NOT_THE_WORK = re.compile(
    r"(?ms)^-{20,}\s+[【［《]テキスト中に現れる記号について.*?^-{20,}|^底本：.*?(?:ボランティアの皆さんです。|\Z)"
)


def source(text: str) -> Source:
    return Source(text, markup=Markup(_NOT_THE_WORK.sub(hidden, re.sub("\r(?!\n)", "\n", text))))
