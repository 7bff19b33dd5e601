"""The spaCy component. spaCy finds it by its entry point, so `nlp.add_pipe("iida_cache")` needs no import."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

from iida_cache import Analysis, ArgumentType, Case, InputError, Referent, Resolver, UsageError, load
from iida_cache.resolvers.model import DEFAULT_MODEL

_FORMAT = 1
_KEY = "iida_cache"  # the key in Doc.user_data; spaCy serialises that, so we store offsets rather than Spans


class Zero(NamedTuple):
    """An omitted argument. It has an `antecedent`, or else a `referent`."""

    predicate: Span
    case: Case
    antecedent: Span | None
    referent: Referent | None
    type: ArgumentType
    score: float
    entity: int | None = None  # the `id` of the antecedent's entity


class Entity(NamedTuple):
    """Someone or something that the text mentions, with its most telling mention as its `name`."""

    id: int
    name: str
    mentions: list[Span]


class Component:
    """Sets `doc._.zeros` and `doc._.entities`. It reads only the text, so it can stand anywhere in a pipeline."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def __call__(self, doc: Doc) -> Doc:
        return _annotate(doc, self._resolver(doc.text))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        rest = iter(docs)
        while batch := list(islice(rest, batch_size)):
            yield from map(_annotate, batch, self._resolver.pipe([doc.text for doc in batch]))


@Language.factory(
    "iida_cache",
    assigns=["doc._.zeros", "doc._.entities"],
    default_config={"model": DEFAULT_MODEL, "cache": None, "min_score": None, "parser": None, "user_dic": None},
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    cache: str | None,
    min_score: float | None,
    parser: str | None,
    user_dic: str | None,
) -> Component:
    if Doc.has_extension("zeros") and Doc.get_extension("zeros")[2] is not _zeros:
        raise UsageError("other code has already set the extension doc._.zeros; remove it with Doc.remove_extension")
    Doc.set_extension("zeros", getter=_zeros, force=True)
    return Component(load(model, cache=cache, min_score=min_score, parser=parser, user_dic=user_dic))


def _annotate(doc: Doc, analysis: Analysis) -> Doc:
    zeros = [{"predicate": list(zero.predicate.span), **zero.to_dict()} for zero in analysis.zeros]
    doc.user_data[_KEY] = {"format": _FORMAT, "checksum": _checksum(analysis.text), "zeros": zeros}
    doc.user_data[_KEY]["entities"] = [entity.to_dict() for entity in analysis.entities]
    return doc


def _kept(doc: Doc) -> dict[str, Any] | None:
    if (kept := doc.user_data.get(_KEY)) is None:
        return None
    if kept["format"] > _FORMAT:
        raise InputError("this Doc's zeros were saved by a later iida-cache; upgrade it")
    if kept["checksum"] != _checksum(doc.text):  # Span.as_doc can copy the offsets to another text
        return None
    return kept


def _entities(doc: Doc) -> list[Entity] | None:
    if (kept := _kept(doc)) is None or "entities" not in kept:
        return None
    return [
        Entity(each["id"], each["name"], [_span(doc, *mention["span"]) for mention in each["mentions"]])
        for each in kept["entities"]
    ]


def _zeros(doc: Doc) -> list[Zero] | None:
    if (kept := _kept(doc)) is None:
        return None
    return [
        Zero(
            _span(doc, *zero["predicate"]),
            Case(zero["case"]),
            _span(doc, *zero["span"]) if "span" in zero else None,
            Referent(zero["referent"]) if "referent" in zero else None,
            ArgumentType(zero["type"]),
            zero["score"],
            zero.get("entity"),
        )
        for zero in kept["zeros"]
    ]


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogatepass"))


def _span(doc: Doc, start: int, end: int) -> Span:
    """Expand character offsets to whole spaCy tokens, since the pipeline's tokenisation may differ from MeCab's."""
    span = doc.char_span(start, end, alignment_mode="expand")
    assert span is not None
    return span


if not Doc.has_extension("zeros"):  # for a saved Doc that is read by a pipeline without the component
    Doc.set_extension("zeros", getter=_zeros)
if not Doc.has_extension("entities"):  # other code may have its own, which then stays
    Doc.set_extension("entities", getter=_entities)
