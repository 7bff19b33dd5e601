"""The main loop of a run. Workers resolve, render and compress each batch; the parent only reads and writes."""

import hashlib
import io
import json
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import chain, islice

from iida_cache.api.resolver import Resolver, resolve_batch
from iida_cache.batching import BATCH, batches
from iida_cache.errors import UsageError
from iida_cache.formats.records import PAUSE, Record
from iida_cache.formats.stream import COMPRESSIONS
from iida_cache.formats.writers.base import Writer
from iida_cache.frontend.source import Source
from iida_cache.jobs.draft import ResumePoint
from iida_cache.jobs.output import Output
from iida_cache.workers.parallel import spread

Batch = tuple[int, list[Record]]  # the number of earlier documents, and the batch's records
_CHEAPER = 50  # this many characters of extra fields count as one character of text in a batch's size


@dataclass(frozen=True)
class Job:
    resolver: Resolver
    writer: Writer
    compression: str | None

    def __call__(self, batch: Batch) -> bytes:
        before, records = batch
        sources = [record.source or Source(record.text) for record in records]
        analyses = resolve_batch(self.resolver, sources, trace=self.writer.needs_trace)
        data = io.BytesIO()
        for number, (analysis, record) in enumerate(zip(analyses, records, strict=True), before):
            analysis.id = record.id
            data.writelines(map(_utf8, self.writer.pieces(analysis, record, number)))
        return self._compressed(data.getvalue())

    def encode(self, text: str) -> bytes:
        return self._compressed(_utf8(text))

    def _compressed(self, data: bytes) -> bytes:
        """Encode and compress one batch. Compressed streams stay valid when they are concatenated."""
        if not self.compression:
            return data
        options = {"gzip": {"compresslevel": 6, "mtime": 0}, "lzma": {"preset": 1}}.get(self.compression, {})
        return import_module(self.compression).compress(data, **options)


def _utf8(text: str) -> bytes:
    return text.encode(errors="backslashreplace")  # a lone surrogate becomes its JSON escape


class _Tally:
    """Counts and hashes records, so that a resumed run can check that its input is the same."""

    def __init__(self) -> None:
        self.documents, self._digest = 0, hashlib.sha256()

    def add(self, records: list[Record]) -> ResumePoint:
        for record in records:
            self._digest.update(json.dumps([record.id, len(record.text), record.fields]).encode())
            self._digest.update(record.text.encode("utf-16-le", "surrogatepass"))
        self.documents += len(records)
        return ResumePoint(self.documents, self._digest.hexdigest()[:16])


def run(
    resolver: Resolver,
    records: Iterator[Record],
    writer: Writer,
    output: Output,
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    advance: Callable[[int], None] = lambda count: None,
) -> None:
    records = _with_repeats(records)
    if output.path or jobs != 1 or scheduler:  # nobody is waiting for the next line
        records = (record for record in records if record is not PAUSE)
    first = next(batches(records, _size), [])
    waiting = bool(first) and first[-1] is PAUSE
    first += islice(records, not waiting)
    columns = tuple({name: None for record in first for name in record.fields})
    writer = replace(writer, several=len(first) > 1, columns=columns)
    job = Job(resolver, writer, COMPRESSIONS.get(output.path.suffix.lower()) if output.path else None)
    records, tally, done = chain(first, records), _Tally(), output.progress
    if done.documents:
        skipped = deque((tally.add([record]) for record in islice(records, done.documents)), maxlen=1)
        if done not in skipped:
            raise UsageError(
                f"cannot resume {output.path}: the first {done.documents:,} documents are not those that were read "
                "before; give the same input, or leave out --resume to start again"
            )
        advance(done.documents)
    checkpoints = deque[ResumePoint]()

    def numbered() -> Iterator[Batch]:
        for read in batches(records, _size):
            if batch := [record for record in read if record is not PAUSE]:
                checkpoints.append(tally.add(batch))
                yield tally.documents - len(batch), batch

    with closing(spread(job, numbered(), jobs, scheduler)) as results:
        for data in results:
            checkpoint = checkpoints.popleft()
            output.write(data if done.documents else job.encode(writer.header()) + data, checkpoint)
            advance(checkpoint.documents - done.documents)
            done = checkpoint
    output.write(job.encode(("" if first else writer.header()) + writer.footer()))


def _with_repeats(records: Iterator[Record]) -> Iterator[Record]:
    before = None
    for record in records:
        if record is PAUSE:
            yield record
            continue
        yield replace(record, repeated=True) if str(record.id) == before else record
        before = str(record.id)


def _size(record: Record) -> int:
    """A record's weight in a batch. Its extra fields count a little: they take memory, but hardly any time."""
    if record is PAUSE:  # it ends its batch, so that no result is held back
        return BATCH
    return len(record.text) + (len(str(record.fields)) // _CHEAPER if record.fields else 0)
