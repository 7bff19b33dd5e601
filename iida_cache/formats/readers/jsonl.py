"""JSON Lines input: one record {"id": ..., "text": ...} per document."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from iida_cache.errors import InputError
from iida_cache.formats.dialogue import as_turn, beside_text, content, from_lines, from_list
from iida_cache.formats.input_file import BLANK, MAX_VALUES, InputFile
from iida_cache.formats.records import Record

_MAX_DEPTH = 100  # deeper fields can be parsed, but not pickled for a worker or written out
_OBJECT = re.compile(r'\{\s*"')
_WHOLE_FILE = re.compile(r"\[\s*\{|[\[{]$")


def read(file: InputFile) -> Iterator[Record | InputError]:
    """Yield a `Record` for each good line and an error for each bad one. The default id is the line number."""
    for number, text, _ in file.peek(1):
        if start := _WHOLE_FILE.match(text.strip(BLANK)):
            query = ".[]" if start[0][0] == "[" else "."
            raise file.error(number, f"this is JSON, but not one record a line; convert it with jq -c '{query}'")
    for number, text, fault in file:
        if fault:
            yield fault
        elif line := text.strip(BLANK):
            try:
                yield _record(line, number, file.reading.column or "text")
            except InputError as error:
                if text[-1] not in "\r\n" and not line.endswith("}"):
                    raise file.error(number, f"the file may be cut short: {error}") from None
                yield file.error(number, error)


def read_live(file: InputFile) -> Iterator[Record | InputError]:
    """Yield each line as a piece of a stream: a turn in JSON, such as {"speaker": ..., "text": ...}, or else text."""
    for number, text, fault in file:
        line, form = text.strip(BLANK), file.reading.form
        if fault or not (form == "jsonl" or (not form and _OBJECT.match(line))):
            yield fault or Record(str(number), text.rstrip("\r\n"), line=number)
        elif line:
            try:
                yield as_turn(_record(line, number, file.reading.column or "text", turn=True))
            except InputError as error:
                yield file.error(number, error)


def _record(line: str, number: int, key: str, *, turn: bool = False) -> Record:
    if len(line) > MAX_VALUES and sum(map(line.count, ",[{")) > MAX_VALUES:
        raise InputError(f"the record has more than {MAX_VALUES:,} commas and brackets; leave out its largest fields")
    try:
        fields = json.loads(line, parse_float=_number, parse_constant=_number)
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg} at column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        raise InputError(f"not JSON ({cause}); each line must be one whole record") from None
    if turn and isinstance(fields, dict) and key not in fields and fields.keys() & {"content", "tool_calls"}:
        fields[key] = content(fields.pop("content", None), "content")  # a message of a chat API
    source = from_list(fields) if isinstance(fields, dict) and key not in fields else None
    if source:
        fields[key] = source.text
    if not isinstance(fields, dict) or not isinstance(fields.get(key), str):
        hint = "; --column names another" if isinstance(fields, dict) and key not in fields else ""
        raise InputError(f'a record must be an object with a string in its "{key}" field{hint}')
    text, identifier = fields.pop(key), fields.pop("id", None)
    if isinstance(identifier, float) and identifier.is_integer():  # pandas writes ids as floats if any is missing
        identifier = int(identifier)
    if not isinstance(identifier, str | int | None) or isinstance(identifier, bool):
        raise InputError('"id" must be a string or a whole number')
    if _is_too_deep(fields):
        raise InputError(f"a field is nested more than {_MAX_DEPTH} deep")
    source = source or from_lines(text, fields.get("speakers")) or beside_text(text, fields)
    return Record(str(number) if identifier is None else identifier, text, fields, source, number)


def _number(literal: str) -> float | str | None:
    """Parse a float. Valid JSON has no NaN or Infinity, so NaN becomes None and an infinite value stays a string."""
    number = float(literal)
    return number if math.isfinite(number) else None if math.isnan(number) else literal


def _is_too_deep(fields: dict[str, Any]) -> bool:
    level: list[Any] = [fields]
    for _ in range(_MAX_DEPTH + 1):
        members = (member for each in level for member in (each.values() if isinstance(each, dict) else each))
        if not (level := [member for member in members if isinstance(member, dict | list)]):
            return False
    return True
