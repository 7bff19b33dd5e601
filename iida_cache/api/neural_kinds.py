"""Registers the neural resolvers with `Model`, which lies in a lower layer. Each is imported only on first use."""

from iida_cache.model_folder import Part
from iida_cache.resolvers.model import LOADERS, SlotModel


def _selection(part: Part) -> SlotModel:
    from iida_cache.neural.konno2021.resolver import Selection

    return Selection.from_part(part)


def _one_pass(part: Part) -> SlotModel:
    from iida_cache.neural.one_pass.resolver import OnePass

    return OnePass.from_part(part)


def register() -> None:
    LOADERS.update({"as": _selection, "as-pzero": _selection, "one-pass": _one_pass})
