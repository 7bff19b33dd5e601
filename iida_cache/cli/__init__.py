"""The command-line interface. Commands are thin wrappers, and import heavy modules only when they run."""

import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from iida_cache import __version__
from iida_cache.cli.console import complain
from iida_cache.cli.download import download
from iida_cache.cli.evaluate import evaluate
from iida_cache.cli.neural import neural
from iida_cache.cli.resolve import resolve
from iida_cache.cli.train import train
from iida_cache.errors import IidaCacheError, UsageError

app = typer.Typer(
    help="Find the subjects and objects that Japanese text leaves out.",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (resolve, train, evaluate, download):
    app.command()(command)
app.add_typer(neural, name="neural")


def _show_version(wanted: bool) -> None:
    if wanted:
        print("iida-cache", __version__)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status: 0, 1 for a failure, 2 for wrong usage, or 130 if interrupted."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        return app(list(arguments) or ["--help"], prog_name="iida-cache", standalone_mode=False) or 0
    except IidaCacheError as error:
        complain(error)
        return 2 if isinstance(error, UsageError) else 1
    except MemoryError:
        complain("out of memory; a text file is one document, so give a large collection as JSON Lines or use --lines")
        return 1
    except (KeyboardInterrupt, typer.Abort):
        return 130
    except Exception as error:
        # Depending on its version, typer raises click's usage errors or those of its own copy.
        if not hasattr(error, "format_message"):
            raise
        complain(f"{error.format_message()} (see --help)")
        return 2
