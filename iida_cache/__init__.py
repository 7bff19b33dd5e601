"""Japanese zero anaphora resolution: find the subjects and objects that a text leaves out.

Example:
    resolver = iida_cache.load()
    for zero in resolver("花子は駅前で傘を買った。電車の中に忘れてしまった。").zeros:
        print(zero.predicate.text, zero.case, zero.text or zero.referent)
"""

import os

from iida_cache.api.analysis import Analysis
from iida_cache.api.resolver import Resolver
from iida_cache.api.stream import Stream
from iida_cache.arguments import Argument, ArgumentType, Case, Entity, Mention, Predicate, Referent, Voice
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
