"""Hashes that key saved results, so that none is reused after the code or the data has changed."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import iida_cache
from iida_cache import InputError


def code_files() -> list[Path]:
    return [*sorted(Path(iida_cache.__file__).parent.rglob("*.py")), *sorted(Path(__file__).parent.glob("*.py"))]


def digest(paths: Iterable[Path], *contents: bytes) -> str:
    found = hashlib.sha256(b"".join(contents))
    for path in paths:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:  # a document of KNBC is a folder
            try:
                found.update(file.name.encode() + (file.read_bytes() if file.is_file() else b""))
            except OSError as error:
                raise InputError(f"cannot read {file}: {error.strerror or error}") from None
    return found.hexdigest()[:16]
