"""Replacing files and folders so that they are never left half written."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def put_in_place(draft: Path, target: Path) -> None:
    if target.exists():
        shutil.copymode(target, draft)
    draft.replace(target)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield an unused path beside `target`. What is written there replaces `target` if the `with` body succeeds."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft, old = (target.with_name(f".{target.name}.{os.urandom(4).hex()}.{state}") for state in ("new", "old"))
    try:
        yield draft
        if draft.is_dir() and target.is_dir():  # a rename cannot replace a folder that holds anything
            shutil.copymode(target, draft)
            target.rename(old)
        if draft.exists():
            put_in_place(draft, target)
        shutil.rmtree(old, ignore_errors=True)
    finally:
        if old.exists() and not target.exists():
            old.rename(target)
        shutil.rmtree(draft, ignore_errors=True)
        with suppress(OSError):
            draft.unlink()
