"""Writes results as CSV, Markdown and PNG. Each file is replaced atomically."""

import csv
import importlib.util
import io
import platform
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from iida_cache import InputError, UsageError, __version__
from iida_cache.evaluation.bootstrap import Difference, Estimate
from iida_cache.storage import replacing

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Row = Mapping[str, Any]

# Okabe and Ito's colours, which colour-blind readers can tell apart. A policy looks the same in every figure.
_LOOKS = {
    "all": ("#000000", "*"),
    "centering": ("#CC79A7", "D"),
    "sentences": ("#E69F00", "s"),
    "recent": ("#999999", "P"),
    "first-person": ("#D55E00", "<"),
    "static": ("#56B4E9", "v"),
    "dynamic": ("#0072B2", "o"),
    "entity": ("#009E73", "^"),
}


def require_matplotlib() -> None:
    """Call this before the work, so that a long run does not fail at its end."""
    if importlib.util.find_spec("matplotlib") is None:
        raise UsageError('the figures need matplotlib; run `pip install ".[experiments]"`')


def look(cache: str) -> dict[str, Any]:
    color, marker = _LOOKS.get(cache.partition(":")[0], ("#882255", "X"))
    return {"color": color, "marker": marker}


@contextmanager
def _output(path: Path) -> Iterator[Path]:
    try:
        with replacing(path) as draft:
            yield draft
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None


def write_text(path: Path, text: str) -> None:
    with _output(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")


def write_csv(path: Path, rows: Sequence[Row]) -> None:
    """Write rows as CSV. An `Estimate` takes three columns: its value, and the bounds of its interval."""
    flat = [dict(cell for name, value in row.items() for cell in _cells(name, value)) for row in rows]
    stream = io.StringIO()
    writer = csv.DictWriter(stream, list({name: None for row in flat for name in row}), lineterminator="\n")
    writer.writeheader()
    writer.writerows(flat)
    write_text(path, stream.getvalue())


def table(rows: Sequence[Row], **formats: str) -> str:
    """Format the named columns as a Markdown table. Each keyword gives a format specification, or "" for text."""
    lines = [[name.replace("_", " ") for name in formats], ["---:" if spec else "---" for spec in formats.values()]]
    lines += [[_text(row[name], spec) for name, spec in formats.items()] for row in rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def write_markdown(path: Path, title: str, command: str, *paragraphs: str) -> None:
    made = f"Made by iida-cache {__version__} with `{command}`."
    write_text(path, "\n\n".join([f"# {title}", made, *paragraphs]) + "\n")


@contextmanager
def figure(
    path: Path, title: str, panels: int = 1, *, height: float = 4.4, share: bool = True
) -> Iterator[list["Axes"]]:
    """Yield the axes of side-by-side panels, and save the figure on exit."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    style: Any = {
        **{"axes.spines.top": False, "axes.spines.right": False, "axes.grid": True, "axes.axisbelow": True},
        **{"grid.color": "#e6e6e6", "font.size": 9, "legend.frameon": False, "lines.markersize": 5},
    }
    with rc_context(style):
        canvas = Figure((max(7.5, 3.4 * panels + 3), height), dpi=110, layout="constrained")
        canvas.suptitle(title, wrap=True)
        yield list(canvas.subplots(1, panels, squeeze=False, sharey=share)[0])
        with _output(path) as draft:
            canvas.savefig(draft, format="png")


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return f"{names[0] if names else platform.machine()}, Python {platform.python_version()}"


def _cells(name: str, value: Any) -> list[tuple[str, Any]]:
    if isinstance(value, Estimate):
        return [(name + end, round(each, 4)) for end, each in zip(("", "_low", "_high"), value, strict=True)]
    return [(name, round(value, 4) if isinstance(value, float) else value)]


def _text(value: Any, spec: str) -> str:
    if isinstance(value, Estimate):
        return "{} [{}, {}]".format(*(format(each, "+z" * isinstance(value, Difference) + spec) for each in value))
    return format(value, spec)
