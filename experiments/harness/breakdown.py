"""A model's results on gold predicates, broken down as in Tables 4 to 6 of Konno et al. 2021."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from harness.predictions import predictions
from iida_cache.api.results import analyses_of
from iida_cache.arguments import Voice
from iida_cache.arrays import Array
from iida_cache.cache.policy import CachePolicy
from iida_cache.corpora.aligned import DescribedGold, own_parse
from iida_cache.corpora.gold import Gold
from iida_cache.evaluation.scores import ROWS, Tally, tally
from iida_cache.resolvers.fillers import DEP, INTER, INTRA, NONE, Fillers
from iida_cache.resolvers.joint import FIXED
from iida_cache.resolvers.model import Model
from iida_cache.training.neural.examples import all_options

DISTANCES = {"1": (1, 1), "2": (2, 2), "3–5": (3, 5), "6+": (6, np.inf)}  # sentences back


def measure(model: Model, golds: Sequence[Gold], cache: str | CachePolicy | None = None) -> dict[str, Any]:
    """Score a model, and return counts that fit in JSON. `seconds` is CPU time, excluding the front end."""
    view = DescribedGold(own_parse(golds, model.frontend, gold_predicates=True), golds, model.knowledge)
    network = getattr(model.slots, "network", None)
    start, encoded = time.process_time(), network.encoded if network else 0
    fillers = model.fill(view.parse, model.policy(cache))
    seconds, analyses = time.process_time() - start, analyses_of(fillers)
    tallies = [tally([gold], [analysis]) for gold, analysis in zip(golds, analyses, strict=True)]
    right, _ = view.verdicts(fillers.filler)
    distance, visible = _mentions(view, model)
    answered = (fillers.filler != NONE) & (fillers.types() != DEP)
    return {
        "documents": {row: [_counts(each, row) for each in tallies] for row in ROWS},
        "in_text": _counts(tally(golds, analyses, in_text=True), "inter"),
        "by_distance": _by_distance(view, fillers, right, distance),
        "recall": _recall(view, right, distance, visible),
        "tokens": network.encoded - encoded if network else 0,
        "seconds": seconds,
        "predictions": predictions(view, fillers.filler, (view.type > DEP) | answered),
    }


def _counts(found: Tally, row: str) -> list[int]:
    score = found.score(row)
    return [score.right, score.wrong, score.missed]


def _mentions(view: DescribedGold, model: Model) -> tuple[Array, Array]:
    """Return each slot's distance in sentences to its nearest gold mention, and how many mentions are in the input."""
    distance, visible = np.full(view.type.shape, np.inf), np.zeros(view.type.shape, int)
    for options in all_options(view.pred, model.policy("all"), None):
        pairs = options.pairs
        right = view.right(pairs.predicate, pairs.candidate)
        np.minimum.at(distance, pairs.predicate, np.where(right, pairs.back[:, None], np.inf))
        shown = np.ones(len(options.filler), bool)
        for question in model.slots.questions(options) if hasattr(model.slots, "questions") else ():
            shown[question.rows][len(FIXED) :] = question.input.choices > 0
        np.add.at(visible, pairs.predicate, right & shown[options.pair_rows, None])
    return distance, visible


def _by_distance(view: DescribedGold, fillers: Fillers, right: Array, distance: Array) -> dict[str, list[int]]:
    """Count right, wrong and missed inter-sentential zeros by distance. Exophoric answers are ignored."""
    sentence, in_text = view.parse.chunks.sentence, fillers.filler >= 0
    back = sentence[view.parse.predicates.chunk, None] - sentence[np.maximum(fillers.filler, 0)]
    found = {}
    for name, (low, high) in DISTANCES.items():
        wanted = (view.type == INTER) & (distance >= low) & (distance <= high) & np.isfinite(distance)
        hit, wrong = wanted & right & in_text, in_text & ~right & (back >= low) & (back <= high)
        found[name] = [int(hit.sum()), int(wrong.sum()), int((wanted & ~hit).sum())]
    return found


def _recall(view: DescribedGold, right: Array, distance: Array, visible: Array) -> dict[str, dict[str, list[int]]]:
    """Table 6: the [correct, total] counts of intra- and inter-sentential zeros in each category of slots."""
    voice, seen = view.parse.predicates.voice[:, None], visible > 0
    groups = {
        "one mention in the input": visible == 1,
        "more than one": visible > 1,
        "one sentence before": seen & (distance == 1),
        "two sentences before": seen & (distance == 2),
        "further": seen & (distance > 2),
        "not in the input": ~seen,
        **{str(name): voice == number for number, name in enumerate(Voice)},
        "all": voice >= 0,
    }
    kinds = {"intra": view.type == INTRA, "inter": view.type == INTER}
    return {
        name: {kind: [int((group & slots & right).sum()), int((group & slots).sum())] for kind, slots in kinds.items()}
        for name, group in groups.items()
    }
