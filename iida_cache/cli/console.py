"""Prints errors and progress to standard error."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import typer

from iida_cache.terminal import one_line

_QUIET_SECONDS = 2  # short jobs show no progress
_LOG_SECONDS = 15


def complain(problem: object) -> None:
    """Print an error on one line. Control characters are removed, since the message may quote the user's file."""
    print("iida-cache:", one_line(str(problem)), file=sys.stderr)


@contextmanager
def quiet_endings() -> Iterator[None]:
    """Treat SIGTERM like Ctrl-C, so that workers are stopped, and treat a closed pipe as a normal exit."""
    main = threading.current_thread() is threading.main_thread()
    before = signal.signal(signal.SIGTERM, signal.default_int_handler) if main else None
    try:
        yield
    except BrokenPipeError:  # caught here, since typer would turn it into status 1
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it flushes at exit
        raise typer.Exit from None
    finally:
        if main:
            signal.signal(signal.SIGTERM, before)


@contextmanager
def counter(unit: str, total: int | None = None, *, shown: bool = True) -> Iterator[Callable[[int], None]]:
    """Yield a function to call as work is done. Progress is one live line on a terminal, periodic lines in a log."""
    live, start = sys.stderr.isatty(), time.monotonic()
    done, due, drawn = 0, start + (_QUIET_SECONDS if live else _LOG_SECONDS), False

    def advance(amount: int) -> None:
        nonlocal done, due, drawn
        done += amount
        if shown and (now := time.monotonic()) >= due:
            line = f"{done:,}{f' of {total:,}' if total else ''} {unit} in {now - start:.0f} s"
            print(line, end="\x1b[K\r" if live else "\n", file=sys.stderr, flush=True)
            due, drawn = now + (0.2 if live else _LOG_SECONDS), live

    try:
        yield advance
    finally:
        if drawn:
            print("\x1b[K", end="", file=sys.stderr, flush=True)


def stage_log() -> Callable[[str], None]:
    """Return a function that prints a stage's name with the elapsed time."""
    start = time.monotonic()

    def log(stage: str) -> None:
        minutes, seconds = divmod(int(time.monotonic() - start), 60)
        print(f"{minutes:2}:{seconds:02} {stage}", file=sys.stderr, flush=True)

    return log
