"""Output destinations: a file that can be resumed, or a stream."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from iida_cache.errors import UsageError
from iida_cache.jobs.draft import Draft, ResumePoint, writing
from iida_cache.terminal import harmless


class DirectOutput:
    """Writes straight to standard output, a device or a named pipe. Such output cannot be resumed."""

    progress = ResumePoint()

    def __init__(self, path: Path | None, settings: Mapping[str, Any]) -> None:
        self.path, self.settings = path, settings
        with writing(path):
            self._file = path.open("wb") if path else None

    def write(self, data: bytes, progress: ResumePoint | None = None) -> None:
        with writing(self.path):
            if stream := self._file or getattr(sys.stdout, "buffer", None):
                stream.write(harmless(data.decode()).encode() if stream.isatty() else data)
                stream.flush()
            else:  # a notebook's stdout accepts only text
                sys.stdout.write(data.decode())

    def finish(self) -> None:
        pass

    def close(self) -> None:
        with suppress(OSError):
            if self._file:
                self._file.close()


Output = Draft | DirectOutput


def open_results(path: Path | None, settings: Mapping[str, Any], *, resume: bool) -> Output:
    """Open the output. `settings` holds everything but the input that affects the results; --resume checks it."""
    with writing(path):
        if path and (path.is_file() or not path.exists()):
            return Draft(path, settings, resume=resume)
    if resume:
        raise UsageError("--resume finishes a file, so it needs -o FILE")
    if not (path or sys.stdout):
        raise UsageError("standard output is closed; give -o FILE")
    return DirectOutput(path, settings)
