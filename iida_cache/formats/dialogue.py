"""The ways in which records and tables say who speaks: `speakers`, `turns`, `messages`, and a column."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from iida_cache.document import Turn
from iida_cache.errors import InputError
from iida_cache.formats.records import Record
from iida_cache.frontend.source import MAX_CHARACTERS, Source, dialogue_source

_LISTS = {"turns": ("speaker", "text"), "messages": ("role", "content")}
_STAGE_ROLES = ("system", "developer", "tool", "function")  # a chat API's roles that take no part in the talk


def from_list(fields: dict[str, Any]) -> Source | None:
    """Take a record's `turns` or `messages` out of its fields, if it has either."""
    for name, (who, what) in _LISTS.items():
        if isinstance(items := fields.get(name), list):
            if not all(isinstance(item, dict) and (what in item or "tool_calls" in item) for item in items):
                raise InputError(f'each of the "{name}" must be an object with "{who}" and "{what}"')
            if name == "turns":  # the result has a key of that name
                del fields[name]
                if any(item.keys() - {who, what} for item in items):
                    fields["input_turns"] = items
            return dialogue_source((_speaker_in(item, who), content(item.get(what), what)) for item in items)
    return None


def beside_text(text: str, fields: dict[str, Any]) -> Source | None:
    """The dialogue of a record that has both a text and a list of turns, as our own results do.

    A list that describes some other text is a field of the user's, and is only carried.
    """
    if turns := _spanned_turns(text, fields.get("turns")):
        return Source(text, turns=turns)
    with suppress(InputError):
        if (source := from_list(dict(fields))) and source.text.rstrip() == text.rstrip():
            return Source(text, turns=[Turn(who, (start, min(end, len(text)))) for who, (start, end) in source.turns])
    return None


def _spanned_turns(text: str, items: Any) -> list[Turn]:
    turns, done = [], 0
    for item in items if isinstance(items, list) else ():
        match item:
            case {"speaker": str(speaker), "span": [int(start), int(end)]} if done <= start <= end <= len(text):
                turns.append(Turn(speaker, (start, done := end)))
            case _:
                return []
    return turns


def from_lines(text: str, speakers: Any) -> Source | None:
    """A text with a speaker for each line. A list of another length is refused, since it would credit the wrong one."""
    if not isinstance(speakers, list) or not speakers or any(isinstance(each, dict | list) for each in speakers):
        return None
    lines = text.split("\n")
    if len(speakers) not in (len(lines), len(lines) - (not lines[-1])):
        raise InputError(
            f'"speakers" needs a name for each of the {len(lines)} lines of the text, but has {len(speakers)}'
        )
    return dialogue_source(zip([*map(_speaker, speakers), None], lines, strict=False))


def as_turn(record: Record) -> Record:
    """Give a record the speaker that its field `speaker` or `role` names."""
    speaker = _speaker_in(record.fields, "speaker" if "speaker" in record.fields else "role")
    return record if record.source or not speaker else replace(record, source=dialogue_source([(speaker, record.text)]))


def _speaker_in(fields: Mapping[str, Any], key: str) -> str | None:
    speaker = _speaker(fields.get(key))
    return None if key == "role" and speaker in _STAGE_ROLES else speaker


def _speaker(name: Any) -> str | None:
    if isinstance(name, bool) or not isinstance(name, str | int | None):
        raise InputError("a speaker must be a string or a whole number")
    return None if name is None else str(name).strip()


def content(value: Any, key: str) -> str:
    """Chat APIs also give a message as null, for a tool call, or as a list of parts, of which some are text."""
    if isinstance(value, list) and all(isinstance(part, dict) for part in value):
        return "\n".join(part["text"] for part in value if isinstance(part.get("text"), str))
    if not isinstance(value, str | None):
        raise InputError(f'the "{key}" of a turn must be a string')
    return value or ""


def joined_rows(
    rows: Iterator[Record | InputError], speaker: str | None, group: str | None
) -> Iterator[Record | InputError]:
    """Make one document of neighbouring rows that share the field `group`. Without one, each row is a document."""
    pending: list[Record] = []
    size = 0
    for row in rows:
        if isinstance(row, InputError):
            yield row
            continue
        if pending and (not group or row.fields[group] != pending[0].fields[group]):
            yield _document(pending, speaker, group)
            pending, size = [], 0
        if size <= MAX_CHARACTERS:  # past that it is refused anyway
            pending.append(row)
        size += len(row.text) + 1
    if pending:
        yield _document(pending, speaker, group)


def _document(rows: list[Record], speaker: str | None, group: str | None) -> Record:
    """A field that differs from row to row is carried as a list."""
    source = dialogue_source((row.fields[speaker].strip() if speaker else None, row.text) for row in rows)
    columns = {
        name: [row.fields.get(name, "") for row in rows] for name in {name: None for row in rows for name in row.fields}
    }
    fields = {name: values[0] if len(set(values)) == 1 else values for name, values in columns.items()}
    first = rows[0]
    return Record((group and first.fields[group]) or first.id, source.text, fields, source, first.line)
