"""Reading from a pipe that another program fills a line at a time."""

import io
import os
import re
import select
import stat
from contextlib import suppress
from typing import Any

_PATIENCE = 0.05  # seconds without input after which the writer is taken to have paused
_LINE_END = re.compile(rb"[^ \t\r\n][ \t]*\r?\n")


class Pipe(io.RawIOBase):
    """Passes bytes on as they come, and can tell when a reader has had every line that there is for now."""

    def __init__(self, stream: Any) -> None:
        self._stream, self._lines = stream, 0

    @classmethod
    def of(cls, stream: Any) -> "Pipe | None":
        """None for a file, and on Windows, which cannot wait on a pipe."""
        with suppress(OSError, ValueError, AttributeError):
            if not stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
                select.select([stream], [], [], 0)
                return cls(stream)
        return None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read1(len(buffer))
        buffer[: len(data)] = data
        self._lines += len(_LINE_END.findall(data))
        return len(data)

    def has_paused(self, lines_read: int | None = None) -> bool:
        """Whether reading on would wait. `lines_read` counts the lines with any text that the reader has had."""
        unread = lines_read is not None and lines_read < self._lines
        return not unread and not select.select([self._stream], [], [], _PATIENCE)[0]
