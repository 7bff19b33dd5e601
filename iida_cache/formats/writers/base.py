"""The base class of all writers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from iida_cache.api.analysis import Analysis
from iida_cache.arguments import Argument, Mention, Predicate
from iida_cache.formats.records import Record
from iida_cache.frontend.text.markup import Prose


def spelt(prose: Prose, item: Argument | Mention | Predicate) -> str:
    """Its text without markup, or "" for an exophor."""
    return prose(*item.span) if prose.is_marked and item.span else item.text or ""


@dataclass(frozen=True)
class Writer(ABC):
    """Renders one document at a time. It is stateless, so it can run in workers and a run can be resumed."""

    needs_trace: ClassVar[bool] = False

    restoring: Mapping[str, Any] = field(default_factory=dict)  # the arguments of `Analysis.restored` that the user set
    restored: bool = False  # whether to add the restored text as a field
    several: bool = False  # whether there is more than one document
    columns: tuple[str, ...] = ()  # the input fields of the first documents; later ones may have others
    entities: bool = True  # False to finish a draft whose header has no columns for entities, speakers or negation

    def header(self) -> str:
        return ""

    @abstractmethod
    def render(self, analysis: Analysis, record: Record, number: int) -> str:
        """Render one document with its record's extra fields. `number` is its position in the run, from 0."""

    def pieces(self, analysis: Analysis, record: Record, number: int) -> Iterable[str]:
        """`render` in pieces. A writer overrides this if a long document would take much memory as one string."""
        return [self.render(analysis, record, number)]

    def footer(self) -> str:
        return ""
