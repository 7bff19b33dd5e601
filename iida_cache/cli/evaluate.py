"""iida-cache evaluate"""

import json
from enum import StrEnum
from typing import Annotated, Any

import typer

from iida_cache.arguments import Case
from iida_cache.cache.policy_file import loaded
from iida_cache.cli.console import counter
from iida_cache.cli.options import CacheOption, MinScoreOption, ModelOption, ParserOption, UserDicOption
from iida_cache.errors import UsageError
from iida_cache.resolvers.model import DEFAULT_MODEL, Model


class Given(StrEnum):
    TEXT = "text"
    PREDICATES = "predicates"
    PARSES = "parses"


def evaluate(
    corpora: Annotated[
        list[str], typer.Argument(metavar="CORPUS", help="kwdlc, wac, knbc, genres, ntc, or a folder of KNP files.")
    ],
    split: Annotated[str, typer.Option(metavar="train|dev|test|all", help="The documents to score.")] = "test",
    model: ModelOption = DEFAULT_MODEL,
    cache: CacheOption = None,
    min_score: MinScoreOption = None,
    parser: ParserOption = None,
    user_dic: UserDicOption = None,
    given: Annotated[Given, typer.Option(help="Raw text; or also gold predicates; or whole gold parses.")] = Given.TEXT,
    in_text: Annotated[bool, typer.Option("--in-text", help="Ignore exophoric answers, to compare caches.")] = False,
    intervals: Annotated[bool, typer.Option("--intervals", help="Add a 95% bootstrap interval to each F1.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object for each corpus.")] = False,
) -> None:
    """Score a model on annotated corpora."""
    from iida_cache.corpora.corpus import open_corpus
    from iida_cache.evaluation.report import summary

    if given == Given.PARSES and (parser or user_dic):
        raise UsageError("--given parses takes words and trees from the corpus, so drop --parser and --user-dic")
    opened = Model.open(model, parser="own" if given == Given.PARSES else parser, user_dic=user_dic)
    settings: dict[str, Any] = {"cache": loaded(cache), "min_score": min_score, "given": given, "in_text": in_text}
    for corpus in [open_corpus(name) for name in corpora]:
        total = sum(len(paths) for name, paths in corpus.paths.items() if split in (name, "all"))
        with counter("documents", total) as advance:
            result = summary(opened, corpus, split, intervals=intervals, advance=advance, **settings)
        print(json.dumps(result, ensure_ascii=False) if as_json else _table(result))


def _table(result: dict[str, Any]) -> str:
    rows = [["", "gold", "P", "R", "F1", *(f"{case} F1" for case in Case)]]
    for name, row in result.items():
        if isinstance(row, dict) and "gold" in row:
            rows.append([name, row["gold"], row["precision"], row["recall"], row["f1"], *row["f1_by_case"].values()])
    lines = [f"{name:9}" + "".join(f"{cell:>8}" for cell in cells) for name, *cells in rows]
    if "f1_interval" in result["zero"]:
        intervals = ("{:.1f} to {:.1f}".format(*result[name]["f1_interval"]) for name, *_ in rows[1:])
        lines = [f"{line}{each:>17}" for line, each in zip(lines, ["F1, 95% interval", *intervals], strict=True)]
    heading = f"{result['corpus']} {result['split']}, {result['documents']} documents"
    footing = [
        f"coreference F1 {result['coreference_f1']}, of pronouns {result['pronoun_f1']}",
        f"predicates missed {result['predicates_missed']}, false {result['predicates_false']}",
        f"dependency F1 {result['dependency_f1']}, calibration error of zeros {result['calibration_error']}",
    ]
    if genres := result["zero_f1_by_genre"]:
        footing.append("zero F1 by genre: " + ", ".join(f"{name} {f1}" for name, f1 in genres.items()))
    return "\n".join([heading, *lines, *footing, ""])
