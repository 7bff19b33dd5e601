"""iida-cache resolve"""

import sys
import zlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

import iida_cache
from iida_cache.arguments import Case
from iida_cache.cache.policy_file import PolicyFile, loaded
from iida_cache.cli.console import complain, counter, quiet_endings
from iida_cache.cli.options import CacheOption, MinScoreOption, ModelOption, ParserOption, UserDicOption
from iida_cache.errors import IidaCacheError, InputError, UsageError
from iida_cache.formats import registry
from iida_cache.formats.input_file import STANDARD_INPUT, InputFile, ReadOptions
from iida_cache.formats.reading import Failures, check, read, read_files
from iida_cache.formats.records import REFUSED, Record
from iida_cache.jobs.inputs import InputFiles
from iida_cache.jobs.live import run_live
from iida_cache.jobs.output import open_results
from iida_cache.jobs.run import run
from iida_cache.resolvers.model import DEFAULT_MODEL, folder_of
from iida_cache.version import __version__
from iida_cache.workers.parallel import count_jobs


def _option(panel: str, *names: str, metavar: str | None = None, help: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel=panel, show_default=False)


def _typed(value: str | None) -> str | None:
    """Decode an option as UTF-8. Under an ASCII locale, Python passes the argument's bytes on undecoded."""
    try:
        return value and value.encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise InputError("an option's value is not UTF-8; give such text as a file or on standard input") from None


def resolve(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="FILE", help="Files or folders. None, or -, reads standard input.")
    ] = None,
    text: Annotated[str | None, _option("Input", "--text", metavar="TEXT", help="Resolve this text.")] = None,
    source: Annotated[
        str | None,
        _option("Input", "--from", metavar="FORMAT", help=f"{', '.join(registry.READERS)}. By default, by extension."),
    ] = None,
    encoding: Annotated[
        str | None, _option("Input", "--encoding", metavar="NAME", help="Such as cp932. By default it is detected.")
    ] = None,
    lines: Annotated[bool, _option("Input", "--lines", help="Each line of a text is a document.")] = False,
    unwrap: Annotated[bool, _option("Input", "--unwrap", help="Join hard-wrapped lines.")] = False,
    live: Annotated[bool, _option("Input", "--live", help="Each line is the next piece of one document.")] = False,
    column: Annotated[
        str | None, _option("Input", "--column", metavar="NAME|N", help="The column or field that holds the text.")
    ] = None,
    separator: Annotated[
        str | None, _option("Input", "--separator", metavar="CHAR", help="Of CSV. By default it is detected.")
    ] = None,
    speaker: Annotated[
        str | None, _option("Input", "--speaker", metavar="NAME|N", help="The column that says who speaks each row.")
    ] = None,
    group: Annotated[
        str | None, _option("Input", "--group", metavar="NAME|N", help="Join neighbouring rows that share this column.")
    ] = None,
    no_header: Annotated[bool, _option("Input", "--no-header", help="The first row of CSV is data.")] = False,
    target: Annotated[
        str | None,
        _option("Output", "--to", metavar="FORMAT", help=f"{', '.join(registry.WRITERS)}. By default, by extension."),
    ] = None,
    output: Annotated[Path | None, _option("Output", "-o", "--output", metavar="FILE", help="Write here.")] = None,
    resume: Annotated[bool, _option("Output", "--resume", help="Finish the -o of a run that was stopped.")] = False,
    restored: Annotated[
        bool, _option("Restored text", "--restored", help="Add it as a field to jsonl or csv.")
    ] = False,
    plain: Annotated[bool, _option("Restored text", "--plain", help="Do not mark what is written in.")] = False,
    author: Annotated[
        str | None, _option("Restored text", "--author", metavar="WORD", help='The word for the author; "" for none.')
    ] = None,
    reader: Annotated[
        str | None, _option("Restored text", "--reader", metavar="WORD", help='The word for the reader; "" for none.')
    ] = None,
    cases: Annotated[
        str | None, _option("Restored text", "--cases", metavar="NOM,ACC,DAT", help="Write in only these.")
    ] = None,
    pronouns: Annotated[bool, _option("Restored text", "--pronouns", help="Also write names for pronouns.")] = False,
    model: ModelOption = DEFAULT_MODEL,
    cache: CacheOption = None,
    min_score: MinScoreOption = None,
    parser: ParserOption = None,
    user_dic: UserDicOption = None,
    jobs: Annotated[int, _option("Scale", "-j", "--jobs", metavar="N", help="Processes; -1 for every core.")] = 1,
    scheduler: Annotated[
        str | None, _option("Scale", "--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
) -> None:
    """Find the omitted arguments of some text."""
    text, column, separator, author, reader = map(_typed, (text, column, separator, author, reader))
    output = None if output in (Path("-"), Path("/dev/stdout")) else output
    separator = "\t" if separator in ("tab", r"\t") else separator
    target, failures = registry.output_form(output, target), Failures(complain)
    reading = ReadOptions(
        source,
        encoding,
        column,
        separator,
        not no_header,
        lines,
        unwrap,
        lines and target == "restored",
        _typed(speaker),
        _typed(group),
        live,
    )
    if live:
        _check_live(reading, target, bool(output or resume or scheduler or jobs != 1))
    inputs = InputFiles(source, output, failures.file)
    records = _unless_all_failed(_records(files or [], text, reading, inputs, failures), failures)
    restoring = _restoring(target, restored, plain, author, reader, cases, pronouns)
    writer = registry.writer(target)(restoring | ({} if min_score is None else {"min_score": min_score}), restored)
    if scheduler and jobs != 1:
        raise UsageError("a cluster has its own workers, so give either -j or --scheduler")
    jobs = count_jobs(jobs)
    resolver = iida_cache.load(model, cache=loaded(cache), min_score=min_score, parser=parser, user_dic=user_dic)
    folders = folder_of(model), folder_of(DEFAULT_MODEL)  # a shipped model shares files with the default one
    weights = (path for each in folders for name in ("model.json", "*.npz", "resolver.*") for path in each.glob(name))
    own = PolicyFile.named_by(cache) if cache else None
    inputs.protect([*weights, *([user_dic.expanduser()] if user_dic else []), *([own.path] if own else [])])
    settings = {
        "the version": __version__,
        "--to": target,
        "--model": _fingerprint(model, folder_of(model) / "model.json"),
        "--cache": f"{own.name} {own.digest}" if own else cache,
        "--min-score": min_score,
        "--parser": parser,
        "--user-dic": user_dic and _fingerprint(user_dic.name, user_dic),
        "--restored": restored,
        "the way of restoring": restoring,
        "entities": True,
    }
    with quiet_endings(), closing(open_results(output, settings, resume=resume)) as results:
        writer = replace(writer, entities="entities" in results.settings)
        try:
            with counter("documents", shown=not live and (bool(output) or not sys.stdout.isatty())) as advance:
                if live:
                    run_live(resolver, records, writer, results)
                else:
                    run(resolver, records, writer, results, jobs=jobs, scheduler=scheduler, advance=advance)
        except (KeyboardInterrupt, MemoryError, IidaCacheError) as error:
            if (done := results.progress.documents) and not isinstance(error, UsageError):
                complain(f"stopped after {done:,} documents; to go on, repeat the command with --resume")
            raise
        if failures.files and output and output.is_file() and output.stat().st_size:
            raise InputError(f"{output} is kept, since not all input could be read; the results are in {output}.part")
        results.finish()
    inputs.mark_output()
    if failures.files or failures.records:
        raise typer.Exit(1)


def _check_live(reading: ReadOptions, target: str, in_batches: bool) -> None:
    if in_batches:
        raise UsageError("--live answers on standard output, so leave out -o, --resume, -j and --scheduler")
    if target not in ("table", "jsonl", "restored", "csv"):
        raise UsageError(f"--to {target} needs a whole document; with --live, choose table, jsonl, restored or csv")
    if (
        reading.form not in (None, "text", "jsonl")
        or reading.lines
        or reading.unwrap
        or reading.speaker
        or reading.group
    ):
        raise UsageError("--live reads lines of text or JSON as one document, so leave out other options for input")


def _records(
    files: list[str], text: str | None, reading: ReadOptions, inputs: InputFiles, failures: Failures
) -> Iterator[Record]:
    if text is not None:
        if files:
            raise UsageError("give either files or --text, not both")
        if reading.encoding:
            raise UsageError("--encoding does not apply to --text, only to files and standard input")
        check([STANDARD_INPUT], reading := replace(reading, form=reading.form or "text"))
        return read(InputFile(STANDARD_INPUT, text, reading), failures)
    for name in files or [STANDARD_INPUT]:
        inputs.add(name)
    check(inputs.names, reading)
    for note in inputs.notes:
        complain(note)
    return read_files(inputs.names, reading, failures)


def _unless_all_failed(records: Iterator[Record], failures: Failures) -> Iterator[Record]:
    """Pass the records through, but exit if none could be read, so that an existing output file is not replaced."""
    any_read = False
    for record in records:
        any_read |= record is not REFUSED
        yield record
    if (failures.files or failures.records) and not any_read:
        raise typer.Exit(1)


def _restoring(
    target: str, restored: bool, plain: bool, author: str | None, reader: str | None, cases: str | None, pronouns: bool
) -> dict[str, Any]:
    """The arguments of `Analysis.restored` that the user set."""
    chosen = None if cases is None else tuple(name.strip().upper() for name in cases.split(","))
    if chosen and not set(chosen) <= set(Case):
        raise UsageError(f"--cases takes some of {','.join(Case)}, not {cases!r}")
    given = {
        "marked": False if plain else None,
        "author": author,
        "reader": reader,
        "cases": chosen,
        "pronouns": pronouns or None,
    }
    restoring = {name: value for name, value in given.items() if value is not None}
    if restored and target not in ("jsonl", "csv", "restored"):
        raise UsageError("--restored adds a field to --to jsonl or csv; for the text alone, use --to restored")
    if restoring and not (restored or target == "restored"):
        raise UsageError("--plain, --author, --reader, --cases and --pronouns need --to restored or --restored")
    return restoring


def _fingerprint(name: str, path: Path) -> str:
    """The name plus a checksum of the file, so that --resume notices a model that was retrained in between."""
    return f"{name} ({zlib.crc32(path.read_bytes()):08x})" if path.is_file() else name
