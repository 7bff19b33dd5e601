"""Worker processes on this machine."""

import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from functools import cache
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any

from joblib import cpu_count
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from iida_cache.errors import IidaCacheError, InputError

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class Pool:
    def __init__(self, payload: bytes, jobs: int) -> None:
        # The function goes through a file: workers that get a model as an argument start one after another.
        try:
            self._folder = tempfile.TemporaryDirectory(prefix="iida-cache-")
            self._path = Path(self._folder.name, "function")
            self._path.write_bytes(payload)
        except OSError as error:
            raise InputError(f"cannot write a temporary file: {error.strerror}; TMPDIR chooses the folder") from None
        self._jobs, self._unfinished = jobs, set[Future[Any]]()
        threads = {name: os.environ.get(name, str(max(cpu_count() // jobs, 1))) for name in _THREAD_LIMITS}
        self._executor = ProcessPoolExecutor(
            jobs, initializer=_prepare, initargs=(os.getpid(), self._path), env=threads
        )

    def count(self) -> int:
        return self._jobs

    def submit(self, batch: Any) -> Callable[[], Any]:
        if len(self._unfinished) >= 2 * self._jobs:  # stay within the capacity of loky's call queue
            self._unfinished = wait(self._unfinished, return_when=FIRST_COMPLETED).not_done
        with _alive(), _uninterrupted():
            self._unfinished.add(future := self._executor.submit(_work, self._path, batch))
        return _alive()(future.result)

    def close(self) -> None:
        while not all(future.running() or future.done() for future in self._unfinished):
            time.sleep(0.01)  # loky's thread fails if workers are killed while a batch is on its way to that queue
        self._executor.shutdown(kill_workers=True)
        self._folder.cleanup()


@contextmanager
def _alive() -> Iterator[None]:
    try:
        yield
    except BrokenProcessPool as error:
        raise IidaCacheError("a worker was killed, perhaps for lack of memory; try fewer jobs") from error


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Block Ctrl-C. Workers that start meanwhile inherit the block; otherwise each would print a traceback."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # otherwise the first worker starts it, which unblocks the signal
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _prepare(parent: int, path: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which stops the workers
    threading.Thread(target=_follow, args=(parent, path), daemon=True).start()


def _follow(parent: int, path: Path) -> None:
    """Clean up and exit when the parent dies, since a parent that gets SIGKILL cannot stop its workers."""
    while os.getppid() == parent or sys.platform == "win32":  # on Windows the parent's id never changes
        time.sleep(0.5)
    shutil.rmtree(path.parent, ignore_errors=True)
    os._exit(1)


@cache
def _function(path: Path) -> Callable[[Any], Any]:
    return pickle.loads(path.read_bytes())


def _work(path: Path, batch: Any) -> Any:
    return _function(path)(batch)
