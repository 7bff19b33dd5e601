"""Japanese zero anaphora resolution: find the subjects and objects that a text leaves out.

Example:
    resolver = iida_cache.load()
    for zero in resolver("花子は駅前で傘を買った。電車の中に忘れてしまった。").zeros:
        print(zero.predicate.text, zero.case, zero.text or zero.referent)
"""

import os
from typing import Any

from iida_cache.api.analysis import Analysis
from iida_cache.api.resolver import Resolver
from iida_cache.api.stream import Stream
from iida_cache.arguments import Argument, ArgumentType, Case, Entity, Mention, Predicate, Referent, Voice, check_score
from iida_cache.cache.policy import Cache, CachePolicy
from iida_cache.document import Bunsetsu, Document, Sentence, Token, Turn
from iida_cache.errors import CorpusError, IidaCacheError, InputError, ModelError, UsageError
from iida_cache.resolvers.model import DEFAULT_MODEL, Model
from iida_cache.restore.insertions import Insertion
from iida_cache.version import __version__

__all__ = [
    "Analysis",
    "Argument",
    "ArgumentType",
    "Bunsetsu",
    "Cache",
    "CachePolicy",
    "Case",
    "CorpusError",
    "Document",
    "Entity",
    "IidaCacheError",
    "InputError",
    "Insertion",
    "Mention",
    "ModelError",
    "Predicate",
    "Referent",
    "Resolver",
    "Sentence",
    "Stream",
    "Token",
    "Turn",
    "UsageError",
    "Voice",
    "__version__",
    "evaluate",
    "load",
]


def load(
    model: str | os.PathLike[str] = DEFAULT_MODEL,
    *,
    cache: str | CachePolicy | None = None,
    min_score: float | None = None,
    parser: str | None = None,
    user_dic: str | os.PathLike[str] | None = None,
) -> Resolver:
    """Open a resolver.

    Args:
        model: "joint", "iida2009", "neural" (which needs the `onnx` extra) or a model folder.
        cache: A policy's name, such as "dynamic:10", or a policy object. By default, the one that the model names.
        min_score: Leave out arguments with a lower score. By default, the model's own thresholds for the best F1.
            `iida2009` applies the paper's thresholds first, so there it can only remove answers.
        parser: "own" or "cabocha". By default, the one that the model was trained with.
        user_dic: A MeCab user dictionary for IPADIC: compiled, or its CSV.
    """
    return Resolver(Model.open(model, parser=parser, user_dic=user_dic), cache, min_score)


def evaluate(
    corpus: str | os.PathLike[str],
    model: str | os.PathLike[str] = DEFAULT_MODEL,
    *,
    split: str = "test",
    cache: str | CachePolicy | None = None,
    min_score: float | None = None,
    given: str = "text",
    in_text: bool = False,
    intervals: bool = False,
) -> dict[str, Any]:
    """Score a model on an annotated corpus. The result is what `iida-cache evaluate --json` prints.

    Args:
        corpus: A name, such as "knbc" or "genres:news", or a folder of annotated files.
        model: As in `load`, and so are `cache` and `min_score`.
        split: "train", "dev", "test" or "all".
        given: The model's input: the raw "text", the text with gold "predicates", or whole gold "parses".
        in_text: Ignore exophoric answers, to compare caches.
        intervals: Add a 95% bootstrap interval to each F1, as `f1_interval`.
    """
    # Imported here, so that a program that only resolves starts sooner.
    from iida_cache.corpora.corpus import open_corpus
    from iida_cache.evaluation.report import summary

    if not isinstance(corpus, str | os.PathLike):
        raise UsageError(f"a corpus is a name or a folder, not {corpus!r}")
    if min_score is not None:
        check_score(min_score)
    opened = Model.open(model, parser="own" if given == "parses" else None)
    settings: dict[str, Any] = {"cache": cache, "min_score": min_score, "given": given, "in_text": in_text}
    return summary(opened, open_corpus(os.fspath(corpus)), split, intervals=intervals, **settings)
