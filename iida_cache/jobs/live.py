"""A live run: each line of input is the next piece of one document, and is answered before the next is read."""

from collections.abc import Iterator

from iida_cache.api.resolver import Resolver
from iida_cache.api.stream import add_source
from iida_cache.formats.records import Record
from iida_cache.formats.writers.base import Writer
from iida_cache.frontend.source import Source
from iida_cache.jobs.output import Output
from iida_cache.jobs.run import Job


def run_live(resolver: Resolver, records: Iterator[Record], writer: Writer, output: Output) -> None:
    stream, job = resolver.stream(), Job(resolver, writer, None)
    output.write(job.encode(writer.header()))
    for number, record in enumerate(records):
        analysis = add_source(stream, record.source or Source(record.text))
        analysis.id = record.id
        output.write(job.encode(writer.render(analysis, record, number)))
