"""What every reader yields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from iida_cache.frontend.source import MAX_CHARACTERS, Source

TOO_LONG = f"the document has more than {MAX_CHARACTERS:,} characters"


@dataclass(frozen=True)
class Record:
    """One document to resolve."""

    id: str | int
    text: str
    fields: Mapping[str, Any] = field(default_factory=dict)  # what we do not use, and carry to the result
    source: Source | None = None  # the same text, with the sentences or the parse that its file gives
    line: int | None = field(default=None, compare=False)  # where it starts, in a file of many documents
    repeated: bool = False  # whether the record before it has the same id


REFUSED = Record("", "")  # holds the place of a line that could not be read


def with_fields(own: Mapping[str, Any], fields: Mapping[str, Any]) -> dict[str, Any]:
    """Our own keys and then the carried fields. One that would hide another gets `input_` before its name."""
    joined = dict(own)
    for name, value in fields.items():
        while name in joined:
            name = f"input_{name}"
        joined[name] = value
    return joined
