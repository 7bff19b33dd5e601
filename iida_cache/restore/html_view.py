"""One document as HTML: its text, a link from each omitted argument to its antecedent, the entities, and the cache."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise

from iida_cache.arguments import Argument, Entity, Predicate, Referent
from iida_cache.document import Bunsetsu, Sentence, Span, Turn
from iida_cache.frontend.speech import Dialogue
from iida_cache.frontend.text.markup import Prose
from iida_cache.restore.html_assets import STYLE
from iida_cache.restore.insertions import PARTICLES
from iida_cache.terminal import one_line

_HUES = (212, 24, 152, 290, 345, 48, 186, 95)
_REFERENTS: dict[Referent | None, str] = {
    Referent.AUTHOR: "書き手",
    Referent.READER: "読み手",
    Referent.GENERAL: "誰か",
}
_MOST_CACHED = 50  # cache entries shown per sentence; `--cache all` would make the page's size quadratic


class HtmlView:
    def __init__(
        self,
        prose: Prose,
        sentences: Sequence[Span],
        predicates: Sequence[Predicate],
        entities: Sequence[Entity],
        turns: Sequence[Turn],
        caches: Sequence[tuple[Sentence, list[Bunsetsu]]],
    ) -> None:
        """`caches` pairs each parsed sentence with the cache's contents there. It is empty without a trace."""
        self._prose, self._sentences, self._predicates, self._trace = prose, sentences, predicates, caches
        self._zeros = [argument for predicate in predicates for argument in predicate.arguments if argument.is_zero]
        self._dialogue, self._antecedents = Dialogue(turns), {zero.span for zero in self._zeros if zero.span}
        shown = [each for each in entities if len(each.mentions) > 1 or each.mentions[0].span in self._antecedents]
        # For each mention that is shown, its entity, and that entity's hue.
        self._mentions = {
            mention.span: (entity, _HUES[number % len(_HUES)])
            for number, entity in enumerate(shown)
            for mention in entity.mentions
        }
        self._ends = [end for _, end in sentences]

    def fragment(self) -> str:
        """Render for a notebook. Scripts may not run there, so colours alone link arguments to antecedents."""
        classes = "iida-cache tex2jax_ignore mathjax_ignore"  # stops MathJax from typesetting text between two $
        return f'<div class="{classes}"><style>{STYLE}</style><article>{self.html()}</article></div>'

    def html(self) -> str:
        predicates, antecedents = defaultdict(list), defaultdict(list)
        for predicate in self._predicates:
            predicates[predicate.sentence].append(predicate)
        for span in self._mentions:
            antecedents[bisect_right(self._ends, span[0])].append(span)
        caches = self._caches()
        rows = (
            ['<div class="row titles"><span></span><span>sentence</span><span>cache</span></div>\n'] if caches else []
        )
        for number, span in enumerate(self._sentences):
            inside = [each for each in antecedents[number] if each[0] >= span[0]]  # a stream has earlier ones too
            text = self._speaker(number) + "".join(self._sentence(span, predicates[number], inside))
            cache = f'<ul lang="ja">{caches.get(number, "")}</ul>' if caches else ""
            rows.append(
                f'<div class="row"><span class="number">{number + 1}</span><p lang="ja">{text}</p>{cache}</div>\n'
            )
        return "".join(rows)

    def _speaker(self, number: int) -> str:
        """Name the speaker where another starts to speak, unless the sentence opens with that name."""
        start, end = self._sentences[number]
        speaker = self._dialogue.speaker(end - 1)
        if not speaker or (number and speaker == self._dialogue.speaker(self._ends[number - 1] - 1)):
            return ""
        labelled = self._dialogue.speaker(start) != speaker and speaker in self._prose(start, end)
        return "" if labelled else f'<b class="speaker">{escaped(speaker)}</b>'

    def _sentence(self, span: Span, predicates: list[Predicate], antecedents: list[Span]) -> Iterator[str]:
        """Render a sentence in pieces, since a predicate and an antecedent can overlap, as in 学生です."""
        verbs = {at: each for each in predicates for at in range(*each.span)}
        nouns = {at: each for each in antecedents for at in range(*each)}
        spans = [span, *antecedents, *(each.span for each in predicates)]
        for start, end in pairwise(sorted({min(edge, span[1]) for each in spans for edge in each})):
            piece = escaped(self._prose(start, end))
            if noun := nouns.get(start):
                look, name = "antecedent" if noun in self._antecedents else "mention", self._mentions[noun][0].name
                piece = f'<span class="{look}" {self._link(noun)} title="{escaped(name)}">{piece}</span>'
            if verb := verbs.get(start):
                zeros = [each for each in verb.arguments if each.is_zero and start == verb.span[0]]
                title = "&#10;".join(map(self._described, verb.arguments))
                piece = f'{"".join(map(self._zero, zeros))}<span class="predicate" title="{title}">{piece}</span>'
            yield piece

    def _zero(self, zero: Argument) -> str:
        look = f'class="zero" {self._link(zero.span)}' if zero.span else 'class="zero exophor"'
        label = f"{escaped(self._name(zero))}{PARTICLES[zero.case]}<small>{zero.score:.2f}</small>"
        return f'<span {look} tabindex="0" title="{self._described(zero)}">{label}</span>'

    def _link(self, span: Span) -> str:
        entity, hue = self._mentions[span]
        return f'data-at="{span[0]}" data-entity="{entity.id}" style="--hue:{hue}"'

    def _caches(self) -> dict[int, str]:
        """Render the cache at the start of each sentence, colouring the entries that its zeros refer to."""
        used = {(zero.predicate.sentence, zero.span[1]): zero.span for zero in self._zeros if zero.span}
        caches: dict[int, str] = {}
        for sentence, cached in self._trace:
            number, items = bisect_right(self._ends, sentence.span[0]), []
            for each in sorted(cached, key=lambda each: each.row)[-_MOST_CACHED:]:
                tokens, chunks = each.parse.tokens, each.parse.chunks
                start, end = int(tokens.start[chunks.phrase[each.row]]), int(tokens.end[chunks.phrase_last[each.row]])
                span = used.get((number, end))
                look = f' class="used" {self._link(span)}' if span else ""
                items.append(f"<li{look}>{escaped(self._prose(start, end))}</li>")
            more = f"<li>+{len(cached) - len(items):,} earlier</li>" if len(cached) > len(items) else ""
            caches.setdefault(number, more + "".join(items))
        return caches

    def _name(self, argument: Argument) -> str:
        """The entity's name; in a dialogue, the participant; or else who the exophor is."""
        if argument.speaker:
            return argument.speaker
        return argument.entity.name if argument.entity else _REFERENTS.get(argument.referent, argument.text or "")

    def _described(self, argument: Argument) -> str:
        return escaped(f"{argument.case} {self._name(argument)} ({argument.type}, {argument.score:.2f})")


def escaped(text: str) -> str:
    return escape(one_line(text))
