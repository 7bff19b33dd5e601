"""Writes the text with its omitted arguments inserted: [太郎は][本を]すぐに読んだ。"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from iida_cache.api.analysis import Analysis
from iida_cache.formats.records import Record
from iida_cache.formats.writers.base import Writer
from iida_cache.restore.insertions import Choice


@dataclass(frozen=True)
class RestoredWriter(Writer):
    """Keeps the input's line breaks, so that input and output can be compared line by line."""

    def __post_init__(self) -> None:
        check(self.restoring)

    def render(self, analysis: Analysis, record: Record, number: int) -> str:
        text = analysis.restored(**self.restoring)
        if record.source and record.source.markup and not self.several:  # the same file, with only words added
            return "\ufeff" * record.needs_bom + text
        return text if text.endswith(("\n", "\r")) else text + "\n"


def check(restoring: Mapping[str, Any]) -> None:
    """Refuse bad arguments of `Analysis.restored` before any work is done."""
    Choice(**{name: value for name, value in restoring.items() if name != "marked"})
