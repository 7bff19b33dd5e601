"""Finds a run's input files, making sure that none is overwritten and that earlier results are not read as input."""

import glob
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path

from iida_cache.errors import InputError, UsageError
from iida_cache.formats.input_file import STANDARD_INPUT, unreadable
from iida_cache.formats.registry import READERS, input_form
from iida_cache.formats.stream import decompress
from iida_cache.jobs.draft import SUFFIXES

# Recognises our own JSON Lines, CSV, table and KNP output.
_RESULT = re.compile(
    rb'\A\{"format": \d+, "id": |\A\xef\xbb\xbfid,sentence,sentence_text,'
    rb'|\A(?:# .*\n)?  predicate +case +argument +type +score\r?\n|\A# S-ID:(?:.*\n){1,9}.* \* 0 \* 0 "IPADIC:'
)


class InputFiles:
    """Expands the user's file, folder and glob arguments. `output` is None for stdout, which may be redirected."""

    def __init__(self, form: str | None, output: Path | None, fail: Callable[[InputError], object]) -> None:
        self.names: list[str] = []
        self.notes: list[str] = []  # what was left out of a folder, and why
        self._form, self._output, self._fail = form, output, fail
        written = [f"{output}{suffix}" for suffix in ("", *SUFFIXES)] if output else [sys.stdout]
        self._written = {_identity(each) for each in written} - {None}
        self._inside: Path | None = None  # the output, if it lies in one of the folders

    def add(self, pattern: str) -> None:
        """Add a file, a folder or a glob pattern. Windows shells leave patterns such as *.txt unexpanded."""
        for name in [pattern] if os.path.lexists(pattern) else sorted(glob.glob(pattern)) or [pattern]:  # noqa: PTH207
            if name != STANDARD_INPUT and os.path.isdir(name):  # noqa: PTH112 - Path.is_dir raises at a very long name
                self._add_folder(name)
            else:
                self.protect([name])
                self.names.append(name)

    def protect(self, names: Iterable[str | Path]) -> None:
        for name in names:
            if _identity(sys.stdin if name == STANDARD_INPUT else name) in self._written:
                raise UsageError(f"{self._output or name} is both an input and the output; write somewhere else")

    def mark_output(self) -> None:
        """Save a hidden checksum beside an output in an input folder. Restored text cannot be recognised otherwise."""
        with suppress(OSError):
            marked = self._output if self._output and _mark_of(self._output).exists() else self._inside
            if marked and marked.is_file() and not _is_result(marked):
                _mark_of(marked).write_bytes(_digest(marked))

    def _add_folder(self, folder: str) -> None:
        names, results = list[str](), list[str]()
        if self._output and Path(os.path.realpath(self._output)).is_relative_to(os.path.realpath(folder)):
            self._inside = self._output
        for name in walk_files(folder, lambda error: self._fail(unreadable(error))):
            path, written = Path(name), _identity(name) in self._written
            if written and not name.endswith(SUFFIXES):
                self._inside = path
            if written and (name.endswith(SUFFIXES) or not path.stat().st_size or _is_result(path)):
                continue
            (results if _is_result(path) else names).append(name)
        found = [name for name in names if input_form(name) in ([self._form] if self._form else READERS)]
        if self._form and not found:  # no extension matches --from, so it applies to every file
            found = names
        self.protect(found)
        self.names += found
        self._note(results, "it is an earlier result; to read it, give its name")
        if found:
            self._note(sorted({*names} - {*found, str(self._inside)}), "of the extension")
        else:
            self._fail(InputError(f"{folder} holds no file with an extension that we read; --from names the format"))

    def _note(self, names: Sequence[str], reason: str) -> None:
        if names:
            self.notes.append(
                f"left out {names[0]}{f' and {len(names) - 1:,} more' * (len(names) > 1)}, because {reason}"
            )


def walk_files(folder: str | Path, onerror: Callable[[OSError], object]) -> list[str]:
    """List the files under a folder in a fixed order, skipping hidden ones such as macOS's ._ files."""
    names, seen = [], set()
    for parent, folders, files in os.walk(folder, onerror=onerror, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:  # links can make a loop
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        names += [str(Path(parent, name)) for name in sorted(files) if not name.startswith(".")]
    return names


def _identity(file: object) -> tuple[int, int] | None:
    """The device and inode of a regular file. None otherwise, since a terminal may be both input and output."""
    with suppress(OSError, ValueError, AttributeError):
        place = file if isinstance(file, str | Path) else file.fileno()  # type: ignore[attr-defined]
        if os.path.isfile(place):  # noqa: PTH113 - it may be a descriptor
            return (found := os.stat(place)).st_dev, found.st_ino  # noqa: PTH116
    return None


def _is_result(path: Path) -> bool:
    with suppress(OSError, EOFError, lzma.LZMAError, zlib.error):
        if _mark_of(path).is_file() and _mark_of(path).read_bytes() == _digest(path):
            return True
        if path.is_file():  # reading from a pipe would consume its text
            with path.open("rb") as stream:
                return bool(_RESULT.search(decompress(stream)[0]))
    return False


def _mark_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.iida-cache")


def _digest(path: Path) -> bytes:
    with path.open("rb") as stream:
        return file_digest(stream, "sha256").hexdigest().encode()
