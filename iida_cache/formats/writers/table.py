"""A table for people to read: each sentence, then its predicates and arguments, the omitted ones in brackets."""

from itertools import chain, groupby

from rich.cells import cell_len

from iida_cache.api.analysis import Analysis, prose_of
from iida_cache.arguments import Argument
from iida_cache.formats.records import Record
from iida_cache.formats.writers.base import Writer, spelt
from iida_cache.frontend.text.markup import Prose
from iida_cache.terminal import one_line

_HEADER = ("predicate", "case", "argument", "type", "score")
_WIDEST = 40  # a wider cell, such as a URL, overflows instead of widening every row


class TableWriter(Writer):
    """Documents get a heading when there are several."""

    def render(self, analysis: Analysis, record: Record, number: int) -> str:
        heading = [*([""] if number else []), f"# {one_line(str(analysis.id))}"] if self.several else []
        return "".join(line + "\n" for line in heading + _lines(analysis))


def _lines(analysis: Analysis) -> list[str]:
    prose = prose_of(analysis)
    rows = {
        sentence: [
            (one_line(spelt(prose, predicate)) if number == 0 else "", *cells)
            for predicate in predicates
            for number, cells in enumerate([_cells(each, prose) for each in predicate.arguments] or [("", "", "", "")])
        ]
        for sentence, predicates in groupby(analysis.predicates, lambda predicate: predicate.sentence)
    }
    columns = zip(_HEADER, *chain(*rows.values()), strict=True)
    widths = [max(width for width in map(cell_len, column) if width <= _WIDEST) for column in columns]

    def aligned(row: tuple[str, ...]) -> str:
        return "".join(
            f"  {cell}{' ' * (width - cell_len(cell))}" for cell, width in zip(row, widths, strict=True)
        ).rstrip()

    lines = [aligned(_HEADER)] if rows else []
    for number, (start, end) in enumerate(analysis.sentences):
        lines += [one_line(prose(start, end)), *map(aligned, rows.get(number, []))]
    return lines


def _cells(argument: Argument, prose: Prose) -> tuple[str, str, str, str]:
    filler = one_line(spelt(prose, argument) or str(argument.referent))
    if argument.speaker and argument.speaker not in filler:
        filler += f"={one_line(argument.speaker)}"
    return argument.case, f"[{filler}]" if argument.is_zero else filler, argument.type, f"{argument.score:.2f}"
