"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from iida_cache.cache.spec import USAGE


def _probability(value: float | None) -> float | None:
    if value is not None and not 0 <= value <= 1:  # typer's own range lets nan through
        raise typer.BadParameter(f"it must lie between 0 and 1, not {value}")
    return value


ModelOption = Annotated[
    str, typer.Option("--model", metavar="MODEL", help="joint, iida2009, neural or a model folder.")
]
CacheOption = Annotated[
    str | None,
    typer.Option(
        "--cache", metavar="POLICY", help=f"{USAGE}; or your own, as in mine.py:Recent.", show_default="the model's"
    ),
]
MinScoreOption = Annotated[
    float | None,
    typer.Option(
        "--min-score",
        metavar="0..1",
        callback=_probability,
        help="Leave out arguments with a lower score.",
        show_default="the model's",
    ),
]
ParserOption = Annotated[
    str | None,
    typer.Option("--parser", metavar="own|cabocha", help="The dependency parser.", show_default="the model's"),
]
UserDicOption = Annotated[
    Path | None,
    typer.Option("--user-dic", metavar="FILE", help="A MeCab user dictionary for IPADIC: compiled, or its CSV."),
]
