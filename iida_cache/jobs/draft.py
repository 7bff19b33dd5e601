"""A partly written output file, which a later run can resume.

OUT.part holds the results so far. OUT.part.log is JSON Lines: the format version and the run's settings, then a
checkpoint after each batch. Each checkpoint has a checksum of the output, so neither file needs fsync during the run.
"""

import json
import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from iida_cache.errors import InputError, UsageError
from iida_cache.storage import put_in_place

LOG_FORMAT = 1
SUFFIXES = (".part", ".part.log")


class ResumePoint(NamedTuple):
    documents: int = 0
    digest: str = ""  # a hash of those input documents


class Draft:
    def __init__(self, path: Path, settings: Mapping[str, Any], *, resume: bool) -> None:
        self.path, self._target = path, Path(os.path.realpath(path))  # `resolve` raises on a symlink loop
        self._data_path, self._log_path = (Path(f"{self._target}{suffix}") for suffix in SUFFIXES)
        self.settings = json.loads(json.dumps(settings))  # on resuming, those of the run that began the draft
        self.progress, self._size, self._checksum = ResumePoint(), 0, 0
        with writing(path), ExitStack() as stack:
            self._lock(stack)
            self._data = stack.enter_context(self._data_path.open("a+b"))
            if self._target.exists():  # give the draft the permissions of the file that it will replace
                self._data_path.chmod(self._target.stat().st_mode | 0o600)
            self._log_size = self._recover() if resume else 0
            self._held = stack.pop_all()
        self._started = False

    def write(self, data: bytes, progress: ResumePoint | None = None) -> None:
        with writing(self.path):
            if not self._started:  # delayed, so that a run that fails early leaves an older draft intact
                self._start()
            self._data.write(data)
            self._data.flush()
            self._size, self._checksum = self._size + len(data), zlib.crc32(data, self._checksum)
            if progress:
                self._log({**progress._asdict(), "size": self._size, "checksum": self._checksum})
                self.progress = progress

    def finish(self) -> None:
        self.write(b"")
        with writing(self.path):
            os.fsync(self._data.fileno())
            self._data.close()  # Windows cannot rename an open file
            put_in_place(self._data_path, self._target)
            self.progress = ResumePoint()
            self._log_path.unlink(missing_ok=True)

    def close(self) -> None:
        """Close the draft, and delete it if there is nothing to resume."""
        with suppress(OSError):
            self._data.close()
        with suppress(OSError), self._held:
            if not self._data_path.stat().st_size or (self._started and not self.progress.documents):
                self._data_path.unlink()
                self._log_path.unlink()

    def _start(self) -> None:
        self._data.truncate(self._size)
        with self._log_path.open("ab") as log:
            log.truncate(self._log_size)
        if not self._log_size:
            self._log({"format": LOG_FORMAT, "settings": self.settings})
        self._started = True

    def _log(self, entry: Mapping[str, Any]) -> None:
        with self._log_path.open("ab") as log:
            log.write(json.dumps(entry).encode() + b"\n")

    def _lock(self, stack: ExitStack) -> None:
        from filelock import FileLock, Timeout

        self._target.parent.stat()  # raises for a mistyped folder, which filelock would create
        path = self._target.with_name(f".{self._target.name}.iida-cache.lock")
        try:
            stack.enter_context(FileLock(path, timeout=0))
        except Timeout:
            raise InputError(f"another run is writing {self.path}") from None
        if os.name == "posix":  # on Windows, filelock removes it
            stack.callback(path.unlink, missing_ok=True)

    def _recover(self) -> int:
        """Restore the last checkpoint that matches the data on disk. Return the size of the log up to that point."""
        kept = 0
        self._data.seek(0)
        with suppress(FileNotFoundError), self._log_path.open("rb") as log:
            for line in log:
                try:
                    if not (line.endswith(b"\n") and (self._advance if kept else self._accept)(json.loads(line))):
                        break
                except UsageError:
                    raise
                except (ValueError, TypeError, KeyError, AttributeError):  # cut short or damaged
                    break
                kept += len(line)
        return kept

    def _accept(self, start: Mapping[str, Any]) -> bool:
        if start["format"] != LOG_FORMAT:
            raise UsageError(f"{self._log_path} is from another release; leave out --resume to start again")
        for name, earlier in start["settings"].items():
            if (value := self.settings.get(name)) != earlier:
                then, now = ("not set" if each is None else each for each in (earlier, value))
                raise UsageError(
                    f"cannot resume {self.path}: {name} was {then}, and now is {now}; "
                    "repeat the first command, or leave out --resume to start again"
                )
        self.settings = start["settings"]
        return True

    def _advance(self, checkpoint: Mapping[str, Any]) -> bool:
        data = self._data.read(checkpoint["size"] - self._size)
        size, checksum = self._size + len(data), zlib.crc32(data, self._checksum)
        if (size, checksum) != (checkpoint["size"], checkpoint["checksum"]):
            return False
        self.progress = ResumePoint(checkpoint["documents"], checkpoint["digest"])
        self._size, self._checksum = size, checksum
        return True


@contextmanager
def writing(path: Path | None) -> Iterator[None]:
    """Turn an OSError into an `InputError` that names the output. BrokenPipeError passes through."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path or 'the output'}: {error.strerror or error}") from None
