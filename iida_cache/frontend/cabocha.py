"""The optional CaboCha backend, which finds bunsetsu, dependencies and named entities.

CaboCha is given our tokens and never opens its own MeCab, so offsets and user dictionaries work as with our parser.
"""

import threading
from itertools import pairwise
from typing import Any

import numpy as np

from iida_cache.arrays import changes
from iida_cache.errors import MissingExtra, ModelError
from iida_cache.frontend.given_trees import Forest, entity_class

_OPTIONS = "-I1 -O4 -n1 -P IPA -t UTF8"  # tagged tokens in, a tree with named entities out; overrides cabocharc
_PROBE = "猫\t名詞,一般,*,*,*,*,猫,ネコ,ネコ\nEOS\n"

_local = threading.local()  # one Parser per thread, since each parse overwrites the Parser's only tree


def parser() -> Any:
    if not hasattr(_local, "parser"):
        try:
            import CaboCha
        except ImportError as error:
            raise MissingExtra(
                f"CaboCha cannot be imported ({error}); install the library from https://taku910.github.io/cabocha/"
                ' and then run `pip install ".[cabocha]"`, or choose the parser `own`'
            ) from None
        try:
            opened = CaboCha.Parser(_OPTIONS)
            if opened.parse(_PROBE) is None:  # a missing NE model is reported only at the first parse
                raise RuntimeError(opened.what())
        except RuntimeError as error:
            raise ModelError(
                f"CaboCha does not start ({' '.join(str(error).split())}); its cabocharc must name a chunker,"
                " a parser and an NE model, all for IPA tags in UTF-8"
            ) from None
        _local.parser = opened
    return _local.parser


def parse_rest(forest: Forest) -> None:
    """Parse each segment that has no tree yet."""
    tokens, cabocha = forest.tokens, parser()
    for first, stop in pairwise([*np.flatnonzero(changes(tokens.segment)).tolist(), len(tokens)]):
        if forest.chunk[first] >= 0:
            continue
        tree = cabocha.parse("\n".join([*tokens.entries[first:stop], "EOS\n"]))
        if tree is None or tree.token_size() != stop - first:
            words = "".join(map(tokens.surface, range(first, stop)))
            cause = "it lost words" if tree else " ".join(cabocha.what().split())[:100]
            raise ModelError(f"CaboCha cannot parse {words[:30]!r} ({cause}); choose the parser `own`")
        chunks = [tree.chunk(number) for number in range(tree.chunk_size())]
        members = np.arange(len(chunks)).repeat([chunk.token_size for chunk in chunks])
        forest.add(slice(first, stop), members, [chunk.link for chunk in chunks])
        forest.entity[first:stop] = [entity_class(tree.token(number).ne) for number in range(stop - first)]
