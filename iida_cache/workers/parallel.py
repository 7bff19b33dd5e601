"""Maps a function over a stream of batches on several cores or a cluster, in order and with bounded memory.

joblib's `Parallel` runs ahead of a slow consumer without limit, and reads its input in another thread. So we keep a
window of futures ourselves, on joblib's process pool or on Dask.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from numbers import Integral
from typing import Any, Protocol, TypeVar

from iida_cache.errors import MissingExtra, UsageError

_AHEAD = 4  # batches in flight per worker: enough that one long document does not leave the others idle

_In = TypeVar("_In")
_Out = TypeVar("_Out")


class Workers(Protocol):
    """A set of worker processes, each of which receives the function once."""

    def count(self) -> int: ...

    def submit(self, batch: Any) -> Callable[[], Any]:
        """Queue a batch, and return a function that waits for its result."""

    def close(self) -> None: ...


def count_jobs(jobs: int) -> int:
    """As in joblib, -1 means every core, and -2 all but one."""
    if not isinstance(jobs, Integral) or jobs == 0:
        raise UsageError(f"the number of jobs is 1 or more, or -1 for every core, not {jobs!r}")
    if jobs > 0:
        return jobs
    from joblib import cpu_count

    return max(cpu_count() + 1 + jobs, 1)


def spread(
    function: Callable[[_In], _Out], batches: Iterable[_In], jobs: int = 1, scheduler: str | None = None
) -> Generator[_Out, None, None]:
    """A parallel `map`. Results and errors come in the same order as they would in one process."""
    if jobs == 1 and not scheduler:
        yield from map(function, batches)
        return
    failures: list[Exception] = []
    rest = until_failure(batches, failures)
    first = [*islice(rest, jobs)]
    if len(first) <= 1 and not scheduler:  # starting a worker takes longer than one batch
        yield from map(function, first)
    else:
        with closing(_start(function, len(first), scheduler)) as workers:
            window = deque[Callable[[], _Out]]()
            for batch in chain(first, rest):
                window.append(workers.submit(batch))
                while len(window) >= _AHEAD * workers.count():
                    yield window.popleft()()
            while window:
                yield window.popleft()()
    if failures:
        raise failures[0]


def until_failure(items: Iterable[_In], failures: list[Exception]) -> Iterator[_In]:
    """Yield the items, storing any exception in `failures` so that the items before it still get their results."""
    try:
        yield from items
    except Exception as error:
        failures.append(error)


def _start(function: Callable[[Any], Any], jobs: int, scheduler: str | None) -> Workers:
    import pickle

    from joblib import wrap_non_picklable_objects

    try:  # pickled by value, so that a cache policy defined in a notebook or a script reaches the workers
        payload = pickle.dumps(wrap_non_picklable_objects(function, keep_wrapper=False))
    except (pickle.PicklingError, TypeError) as error:
        raise UsageError(f"the resolver cannot be sent to workers ({error}); use one job") from None
    if not scheduler:
        from iida_cache.workers.pool import Pool

        return Pool(payload, jobs)
    try:
        from iida_cache.workers.cluster import Cluster
    except ImportError:
        raise MissingExtra('--scheduler needs Dask: pip install ".[cluster]"') from None
    return Cluster(payload, scheduler)
