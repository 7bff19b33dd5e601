"""CSV and TSV: each row is a document, whose text is in one column."""

import csv
import re
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from iida_cache.errors import InputError
from iida_cache.formats.dialogue import joined_rows
from iida_cache.formats.input_file import BLANK, MAX_LINE, MAX_VALUES, InputFile, Line
from iida_cache.formats.records import Record

TEXT_COLUMNS = ("text", "本文", "テキスト")
_SEPARATORS = "\t;,|"  # in the order of preference: a table with semicolons often has decimal commas too
_HEAD = 50  # lines among which to look for the header
_DECLARATION = re.compile(r'"?sep=(.)"?\s*')  # Excel's way to name the separator
_PROSE = re.compile("[。｡！？]")
_CLAUSE = re.compile("[。｡！？]|[がをは].*[たいるすんだ]$")  # a cell that reads as an answer, and not as its heading
_CELL = re.compile(r'(?:"[^"]*"|[^\t;,|"\r\n]+|")++')
_DIGITS = re.compile(r"\d+")
_COLUMN_NAME = re.compile(
    "id|no[.]?|text|body|comments?|review|answer|content|q[0-9]+|番号|名前|氏名|日[付時]|本文|文章?|テキスト|コメント|レビュー"
    "|(?:ご|自由)?(?:感想|意見|回答|記述)|内容|理由|発言"
)


class Row(NamedTuple):
    number: int
    cells: list[str]
    fault: InputError | None = None

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip(BLANK)) for cell in self.cells)


@dataclass(frozen=True)
class TableLayout:
    separator: str
    header: Row  # blank cells with line number 0 if the table has no header
    column: int


def read_csv(file: InputFile) -> Iterator[Record | InputError]:
    return _read(file, ",")


def read_tsv(file: InputFile) -> Iterator[Record | InputError]:
    return _read(file, "\t")


def _read(file: InputFile, usual: str) -> Iterator[Record | InputError]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    if not (layout := _layout(file, usual)):
        return iter(())
    speaker, group = (_named(file, layout, each) for each in (file.reading.speaker, file.reading.group))
    records = _records(file, layout, keep=(speaker, group))
    return joined_rows(records, speaker, group) if speaker or group else records


def _named(file: InputFile, layout: TableLayout, wanted: str | None) -> str | None:
    """Return the field's name for a column that an option gives by name or by number."""
    if not wanted:
        return None
    names, keys = _names(layout.header.cells), [*map(_key, layout.header.cells)]
    at = keys.index(_key(wanted)) if _key(wanted) in keys else int(wanted) - 1 if wanted.isdecimal() else -1
    if not 0 <= at < len(names) or at == layout.column:
        others = ", ".join(name[:20] for name in names[:12] if name != names[layout.column])
        raise file.error(layout.header.number, f"no column {wanted!r} beside the text; there are {others or 'none'}")
    return names[at]


def _records(file: InputFile, layout: TableLayout, keep: tuple[str | None, ...]) -> Iterator[Record | InputError]:
    """Yield a record for each row. The columns in `keep` are always among its fields."""
    header, column = layout.header, layout.column
    names, keys = _names(header.cells), [*map(_key, header.cells)]
    identifier = keys.index("id") if "id" in keys else None
    spaced = len(keys) > 1 and all(cell.startswith(" ") for cell in header.cells[1:])  # typed as `id, text`
    body = (line for line in file if line.number >= header.number)
    for row in _rows(file, body, layout.separator, spaced=spaced):
        number, cells, fault = row
        if fault:
            yield fault
        elif not row.filled or (header.number and (number == header.number or _repeats(cells, header.cells))):
            continue
        elif len(cells) <= column or Row(number, cells[len(names) :]).filled:
            advice = f"; put a text that holds {layout.separator!r} in double quotes" if len(cells) > column else ""
            yield file.error(number, f"the table has {len(names)} columns, but this row {len(cells)}{advice}")
        else:
            cells += [""] * (len(names) - len(cells))
            others = (at for at in range(len(names)) if at not in (column, identifier) and (keys[at] or cells[at]))
            carried = sorted({*others, *(names.index(name) for name in keep if name)})
            given = "" if identifier is None else cells[identifier]
            yield Record(given or str(number), cells[column], {names[at]: cells[at] for at in carried}, line=number)


def _repeats(cells: list[str], header: list[str]) -> bool:
    """Whether this row repeats the header, as happens when files are concatenated."""
    return len(cells) == len(header) > 1 and all(
        cell.strip(BLANK) == name.strip(BLANK) for cell, name in zip(cells, header, strict=True)
    )


def _rows(file: InputFile, lines: Iterable[Line], separator: str, *, spaced: bool = False) -> Iterator[Row]:
    """Parse lines into rows, recovering from bad quoting.

    An unclosed quote swallows the lines after it, so those lines are parsed again. Each is retried only once, which
    keeps the running time linear.
    """
    rest, taken, retried, width = iter(lines), list[Line](), 0, 0
    again = deque[Line]()

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(rest, None):
            if len(line.text) > MAX_VALUES and line.text.count(separator) > MAX_VALUES:
                line = Line(line.number, "", file.error(line.number, f"the row has more than {MAX_VALUES:,} cells"))
            taken.append(line)
            yield line.text

    def fresh() -> Iterator[list[str]]:
        return csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=spaced)

    reader = fresh()
    while True:
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells, reader = None, fresh()
        first, last = taken[0], taken[-1]
        # Most programs other than Excel write TSV without quoting, so a quote there is an ordinary character.
        unquoted = separator == "\t" and all(line.text.count("\t") + 1 == width for line in (first, last))
        if cells is None or (unquoted and width > 1 and last is not first):
            if first.number > retried:
                again.extendleft(reversed(taken[1:]))
                retried, taken[1:] = last.number, []
            plain = first.text.rstrip("\r\n").split(separator)
            cells = plain if separator == "\t" and len(taken) == 1 and width in (0, len(plain)) else None
        fault = next((line.fault for line in taken if line.fault), None)
        if cells is None:
            lost = f", and the lines up to {taken[-1].number} are lost with it" if len(taken) > 1 else ""
            fault = fault or file.error(first.number, f'a quote is not closed, or not doubled as ""{lost}')
        width = width or len(cells or ())
        yield Row(first.number, cells or [], fault)


def _layout(file: InputFile, usual: str) -> TableLayout | None:
    """Detect the separator, the header row and the text column. Return None for an empty file."""
    lines, reading = file.peek(_HEAD), file.reading
    separator = reading.separator
    if lines and (declared := _DECLARATION.fullmatch(lines[0].text)) and declared[1] != '"':
        separator, lines = separator or declared[1], lines[1:]
        next(iter(file))
    rows = [*_rows(file, lines, chosen := separator or _sniff(lines) or usual)]
    if not separator and len(_first_full_row(rows).cells) <= 1:  # one column: the sniffed character is just text
        rows = [*_rows(file, lines, chosen := usual)]
    header = _first_full_row(rows)
    column = "1" if not (reading.column or reading.header) and len(header.cells) == 1 else reading.column
    if layout := _find(chosen, rows, column, reading.header):
        _check(file, layout, rows)
        return layout
    if fault := next((row.fault for row in rows if row.fault), None):
        raise fault
    if not header.filled:
        return None
    names = ", ".join(cell[:20] for cell in _names(header.cells)[:12])
    wanted = f"no column {reading.column!r}" if reading.column else "no column is called text"
    if not reading.header:
        raise file.error(header.number, f"give --column a number from 1 to {len(header.cells)}")
    advice = "choose one with --column, by name or number, and add --no-header if that row is data"
    raise file.error(header.number, f"{wanted}; the columns are {names}; {advice}")


def _sniff(lines: list[Line]) -> str | None:
    """Guess the separator. A title line confuses csv.Sniffer, so it gets two lines at a time, with cells masked."""
    sniffer = csv.Sniffer()
    sniffer.preferred = [*_SEPARATORS]
    shapes = _CELL.sub("x", "".join(line.text for line in lines)[:MAX_VALUES]).splitlines()
    shapes = [shape for shape in shapes if shape]
    for start in range(len(shapes)):
        with suppress(csv.Error):
            return sniffer.sniff("\n".join(shapes[start : start + 2]), _SEPARATORS).delimiter
    return None


def _find(separator: str, rows: list[Row], column: str | None, headed: bool) -> TableLayout | None:
    first = _first_full_row(rows)
    if column and column.isdecimal():  # not searched for in the rows, where it could match an id or a score
        if 1 <= int(column) <= len(first.cells):
            return TableLayout(separator, first if headed else Row(0, [""] * len(first.cells)), int(column) - 1)
        rows = [first]  # a column can be called 2024
    if headed:
        for name in [_key(column)] if column else TEXT_COLUMNS:
            for above, row in pairwise([Row(0, []), *rows]):
                # Only a title or notes can precede a header, so a cell "text" below a full row is data.
                if name in (keys := [*map(_key, row.cells)]) and (column or above.filled < max(row.filled, 2)):
                    if _is_data(row, rows):
                        break
                    return TableLayout(separator, row, keys.index(name))
    return None


def _is_data(row: Row, rows: list[Row]) -> bool:
    """Whether the real header came earlier: an equally full row precedes this one, and prose has followed it."""
    full = [each for each in rows if each.number <= row.number and each.filled >= row.filled]
    return any(_PROSE.search(cell) for each in full[1:] for cell in each.cells)


def _check(file: InputFile, layout: TableLayout, rows: list[Row]) -> None:
    header, name = layout.header, layout.header.cells[layout.column]
    if (column := file.reading.column) and column.isdecimal() and int(column) == layout.column + 1:
        if header.number and (_CLAUSE.search(name) or not _is_header(header, rows)):
            advice = f"if so, add --no-header, and if it is the header, give --column {name.strip(BLANK)[:20]!r}"
            raise file.error(header.number, f"this row may be data; {advice}")
    elif name and [*map(_key, header.cells)].count(_key(name)) > 1:
        raise file.error(header.number, f"several columns are called {name!r}; give --column a number")


def _is_header(first: Row, rows: list[Row]) -> bool:
    """Whether the row looks like a header: it has a common column name, or a word above numbers or dates."""
    keys = [*map(_key, first.cells)]
    body = [row.cells for row in rows if row.number > first.number and row.filled and len(row.cells) == len(keys)]
    unique = [
        key for at, key in enumerate(keys) if all(_key(row[at]) != key or _repeats(row, first.cells) for row in body)
    ]
    if keys == [*map(str, range(len(keys)))] or any(map(_COLUMN_NAME.fullmatch, unique)):  # pandas numbers its columns
        return True
    shapes = [[_DIGITS.sub("0", cell) for cell in column] for column in zip(first.cells, *body, strict=True)]
    numeric = [(top, below) for top, *below in shapes if top and below and all("0" in cell for cell in below)]
    return any("0" not in top for top, _ in numeric) and not any(top in below for top, below in numeric)


def _first_full_row(rows: list[Row]) -> Row:
    """Find the first row after any title. A title fills few cells, even if it is padded to the table's width."""
    filled = sorted(row.filled for row in rows if row.filled)
    usual = filled[len(filled) // 2] if filled else 1
    for row, below in pairwise([*rows, Row(0, [])]):
        unnamed = not any(row.cells[:1])  # pandas and R give the column of row numbers no name
        if row.filled >= usual or (row.filled and below.filled and 2 * (row.filled + unnamed) > usual):
            return row
    return Row(0, [])


def _names(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip(BLANK) or f"column_{number}"
        while name in names:
            name += f"_{number}"
        names[name] = None
    return [*names]


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip(BLANK).casefold()
