"""`Record`, the input document that every reader yields."""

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
    fields: Mapping[str, Any] = field(default_factory=dict)  # other input fields, copied to the output unchanged
    source: Source | None = None  # the text with its sentence boundaries or parse, if the file gives them
    line: int | None = field(default=None, compare=False)  # where it starts, in a file of many documents
    needs_bom: bool = False  # its file had one, or declares an encoding other than UTF-8, which only that overrules
    repeated: bool = False  # whether the record before it has the same id


REFUSED = Record("", "")  # a placeholder for a line that could not be read
PAUSE = Record("", "")  # no document: it says that a pipe has no more for now


def with_fields(own: Mapping[str, Any], fields: Mapping[str, Any]) -> dict[str, Any]:
    """Append the input's fields to our own. A field whose name is already taken gets the prefix `input_`."""
    joined = dict(own)
    for name, value in fields.items():
        while name in joined:
            name = f"input_{name}"
        joined[name] = value
    return joined
