"""One page that needs nothing else: the text, a link from each omitted argument to its antecedent, and the cache."""

import json
from base64 import b64encode
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from html import escape
from itertools import pairwise
from typing import Any

from iida_cache.analysis import Analysis, Argument, Predicate
from iida_cache.document import Span
from iida_cache.formats.insertions import PARTICLES
from iida_cache.formats.page import SCRIPT, STYLE
from iida_cache.formats.records import Record
from iida_cache.formats.terminal import one_line
from iida_cache.formats.writer import Writer

_HUES = (212, 24, 152, 290, 345, 48, 186, 95)
_MOST_CACHED = 50  # to show; `--cache all` would make the page quadratic
_LEGEND = """<p class="legend"><span><span class="antecedent" style="--hue:212">antecedent</span></span>
<span><span class="zero" style="--hue:212">omitted argument<small>score</small></span></span>
<span><span class="zero exophor">not in the text</span></span>
<span><span class="predicate">predicate</span></span></p>"""


class HtmlWriter(Writer):
    needs_trace = True

    def header(self) -> str:
        # Besides escaping: the browser is told to run only our own script, and to fetch nothing.
        digest = b64encode(sha256(SCRIPT.encode()).digest()).decode()
        return f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; \
script-src 'sha256-{digest}'">
<title>Omitted arguments</title>
<style>:root {{ color-scheme: light dark }} body {{ max-width: 68rem; margin: 1.5rem auto; padding: 0 1.5rem }}\
{STYLE}</style>
<script>{SCRIPT}</script>
<body class="iida-cache">
<header><h1>Omitted arguments</h1>{_LEGEND}</header>
"""

    def render(self, analysis: Analysis, record: Record, number: int) -> str:
        notes = "".join(f"<span>{_text(name)}: {_text(_plain(value))}</span>" for name, value in record.fields.items())
        heading = f"<h2>{_text(str(analysis.id))}{notes}</h2>\n" if self.several or record.fields else ""
        return f"<article>\n{heading}{_View(analysis).html()}</article>\n"

    def footer(self) -> str:
        return "</body>\n</html>\n"


def fragment(analysis: Analysis) -> str:
    """For a notebook, which may not run scripts: the colours link an argument to its antecedent, without arrows."""
    classes = "iida-cache tex2jax_ignore mathjax_ignore"  # or what lies between two $ would be set as a formula
    return f'<div class="{classes}"><style>{STYLE}</style><article>{_View(analysis).html()}</article></div>'


class _View:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._antecedents: dict[Span, str] = dict(
            sorted({z.span: z.text or "" for z in analysis.zeros if z.span}.items())
        )
        names = dict.fromkeys(self._antecedents.values())
        self._hues = {name: _HUES[number % len(_HUES)] for number, name in enumerate(names)}
        self._ends = [end for _, end in analysis.sentences]

    def html(self) -> str:
        analysis = self._analysis
        predicates, antecedents = defaultdict(list), defaultdict(list)
        for predicate in analysis.predicates:
            predicates[predicate.sentence].append(predicate)
        for span in self._antecedents:
            antecedents[bisect_right(self._ends, span[0])].append(span)
        caches = self._caches()
        rows = (
            ['<div class="row titles"><span></span><span>sentence</span><span>cache</span></div>\n'] if caches else []
        )
        for number, span in enumerate(analysis.sentences):
            text = "".join(self._sentence(span, predicates[number], antecedents[number]))
            cache = f'<ul lang="ja">{caches.get(number, "")}</ul>' if caches else ""
            rows.append(
                f'<div class="row"><span class="number">{number + 1}</span><p lang="ja">{text}</p>{cache}</div>\n'
            )
        return "".join(rows)

    def _sentence(self, span: Span, predicates: list[Predicate], antecedents: list[Span]) -> Iterator[str]:
        """Cut at every edge, since a predicate and an antecedent can overlap: 学生です."""
        verbs = {at: each for each in predicates for at in range(*each.span)}
        nouns = {at: each for each in antecedents for at in range(*each)}
        spans = [span, *antecedents, *(each.span for each in predicates)]
        for start, end in pairwise(sorted({edge for each in spans for edge in each})):
            piece = _text(self._analysis.text[start:end])
            if noun := nouns.get(start):
                piece = f'<span class="antecedent" {self._link(noun)}>{piece}</span>'
            if verb := verbs.get(start):
                zeros = [each for each in verb.arguments if each.is_zero and start == verb.span[0]]
                title = "&#10;".join(map(_described, verb.arguments))
                piece = f'{"".join(map(self._zero, zeros))}<span class="predicate" title="{title}">{piece}</span>'
            yield piece

    def _zero(self, zero: Argument) -> str:
        look = f'class="zero" {self._link(zero.span)}' if zero.span else 'class="zero exophor"'
        label = f"{_text(zero.text or str(zero.referent))}{PARTICLES[zero.case]}<small>{zero.score:.2f}</small>"
        return f'<span {look} tabindex="0" title="{_described(zero)}">{label}</span>'

    def _link(self, span: Span) -> str:
        return f'data-at="{span[0]}" style="--hue:{self._hues[self._antecedents[span]]}"'

    def _caches(self) -> dict[int, str]:
        """What the cache held when each sentence began, with what its zeros then used in colour."""
        analysis = self._analysis
        if analysis.document is None or analysis.trace is None:
            return {}
        used = {(zero.predicate.sentence, zero.span[1]): zero.span for zero in analysis.zeros if zero.span}
        caches: dict[int, str] = {}
        for sentence, cached in zip(analysis.document.sentences, analysis.trace, strict=True):
            number, items = bisect_right(self._ends, sentence.span[0]), []
            for each in sorted(cached, key=lambda each: each.row)[-_MOST_CACHED:]:
                span = used.get((number, int(each.columns.tokens.end[each.columns.chunks.noun[each.row]])))
                look = f' class="used" {self._link(span)}' if span else ""
                items.append(f"<li{look}>{_text(each.noun_phrase)}</li>")
            more = f"<li>+{len(cached) - len(items):,} earlier</li>" if len(cached) > len(items) else ""
            caches.setdefault(number, more + "".join(items))
        return caches


def _described(argument: Argument) -> str:
    return _text(f"{argument.case} {argument.text or argument.referent} ({argument.type}, {argument.score:.2f})")


def _plain(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _text(text: str) -> str:
    return escape(one_line(text))
