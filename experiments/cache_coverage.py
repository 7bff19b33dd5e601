"""How often each cache still holds the subject that a later sentence omits, from raw text, with a model's own rankers.

It counts the inter-sentential NOM zeros of the predicates that the front end finds, apart from those that are the
author or the reader, since an exophor can stand for those.
"""

import argparse

import numpy as np
from harness.coverage import contests
from harness.script import Parser, exit_status, named_caches, opened

from iida_cache.cache.policy import CachePolicy
from iida_cache.corpora.aligned import DescribedGold
from iida_cache.corpora.corpus import open_corpus
from iida_cache.resolvers.fillers import INTER
from iida_cache.resolvers.model import DEFAULT_MODEL, Model
from iida_cache.training.material import described

POLICIES = ["sentences:2", "centering", "recent:10", "dynamic:5", "dynamic:10", "entity:5", "entity:10", "all"]


def held(text: DescribedGold, policy: CachePolicy) -> list[bool]:
    """For each such zero, whether the cache holds a right mention when its sentence comes."""
    zeros = (text.type[:, :1] == INTER) & ~text.referents[:, :2, :1].any(1)
    covered = np.zeros_like(zeros)
    for pairs, _ in contests(text.pred, zeros, policy):
        np.logical_or.at(covered, pairs.predicate, text.right(pairs.predicate, pairs.candidate)[:, :1])
    return [*covered[zeros]]


def report(options: argparse.Namespace) -> None:
    caches = named_caches(options.cache or POLICIES)
    model, corpora = Model.open(options.model), [*map(open_corpus, options.corpus)]
    texts = [described(each.read(options.split), model.frontend, model.knowledge) for each in corpora]
    print("| Cache |", *(f"{each.name} |" for each in corpora), "All |")
    print("|---" + "|--:" * (len(corpora) + 1) + "|")
    for name, cache in caches.items():
        columns = [held(text, model.policy(opened(cache))) for text in texts]
        columns.append([zero for each in columns for zero in each])
        print(f"| `{name}` |", *(f"{sum(each) / max(len(each), 1):.3f} |" for each in columns))
    print("| Zeros |", *(f"{len(each):,} |" for each in columns))


def main(arguments: list[str] | None = None) -> int:
    parser = Parser(description=__doc__)
    parser.add_argument("--corpus", nargs="+", default=["genres:news", "genres:fiction", "genres:wiki"])
    parser.add_argument("--split", default="test")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--cache", nargs="+", action="extend", help="policies, or mine.py:Name, for the usual ones")
    return exit_status(lambda: report(parser.parse_args(arguments)))


if __name__ == "__main__":
    raise SystemExit(main())
