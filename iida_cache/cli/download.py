"""`iida-cache download`."""

from typing import Annotated

import typer


def download(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="NAME",
            help="kwdlc, wac, knbc, genres, chat, news, kyoto-wiki or fiction; by default, all.",
            show_default=False,
        ),
    ] = None,
) -> None:
    """Get the open corpora, into IIDA_CACHE_DATA or a per-user folder, and state their terms."""
    from iida_cache.corpora.download import download_corpora

    download_corpora(names or ())
