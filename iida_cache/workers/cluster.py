"""Runs batches on a Dask cluster. Its workers need this package installed, but none of the client's files."""

import logging
import pickle
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin, get_worker
from distributed.comm.addressing import get_address_host_port

from iida_cache.errors import IidaCacheError, UsageError
from iida_cache.version import __version__

_PATIENCE = 10  # seconds to wait for a connection, and between checks on the cluster while a result is late
_RECOUNT = 2  # seconds for which the worker count is cached


class Cluster:
    def __init__(self, payload: bytes, address: str) -> None:
        self._address, self._name = address, f"iida-cache-{uuid.uuid4().hex}"
        self._count, self._counted, self._deserted = 0, -float("inf"), False
        try:  # checked first, since a Client with a malformed address hangs when it is closed
            get_address_host_port(address)
        except ValueError:
            raise UsageError(f"{address!r} is no scheduler's address; give one such as tcp://host:8786") from None
        try:
            self._client: Any = Client(address, timeout=_PATIENCE, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, RuntimeError):
            raise IidaCacheError(f"no Dask scheduler answers at {address}") from None
        try:  # a plugin also reaches workers that join later, and outlives any that die
            self._client.register_plugin(_Function(payload), name=self._name)
        except Exception as error:
            self.close()
            raise IidaCacheError(f"the workers at {address} cannot open the resolver: {error}") from error

    def count(self) -> int:
        if time.monotonic() > self._counted + _RECOUNT:
            with self._connected():
                self._count, self._counted = sum(self._client.nthreads().values()), time.monotonic()
            if not self._count and not self._deserted:
                logging.getLogger("iida_cache").warning("iida-cache: waiting for a worker to join %s", self._address)
            self._deserted = not self._count
        return max(self._count, 1)

    def submit(self, batch: Any) -> Callable[[], Any]:
        with self._connected():  # sent as bytes, or Dask would search every record for tasks
            return partial(self._wait, self._client.submit(_work, self._name, pickle.dumps(batch), pure=False))

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may be gone
            if self._client.status == "running":
                self._client.unregister_worker_plugin(self._name)
        self._client.close()

    def _wait(self, future: Any) -> Any:
        with self._connected():
            while not future.done():
                with suppress(TimeoutError):
                    return future.result(_PATIENCE)
                self.count()
            return future.result()

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except KilledWorker as error:
            raise IidaCacheError("several workers died on the same documents, perhaps for lack of memory") from error
        except IidaCacheError:
            raise
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, CancelledError | OSError):
                raise
            raise IidaCacheError(f"lost the Dask scheduler at {self._address}") from error


class _Function(WorkerPlugin):
    def __init__(self, payload: bytes) -> None:
        self._payload, self._version = payload, __version__

    def setup(self, worker: Any) -> None:
        if __version__ != self._version:
            raise IidaCacheError(f"a worker has iida-cache {__version__}, but this is {self._version}")
        self.function = pickle.loads(self._payload)


def _work(name: str, batch: bytes) -> Any:
    plugin: Any = get_worker().plugins.get(name)
    if not hasattr(plugin, "function"):
        raise IidaCacheError("a worker that joined cannot open the resolver; its log says why")
    return plugin.function(pickle.loads(batch))
