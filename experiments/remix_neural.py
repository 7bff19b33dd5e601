"""Puts a trained network on top of a retrained `joint`, without training the network again.

The result has that model's front end, statistics, caches and coreference. The ensemble's weights for arguments, the
calibration and the thresholds are fitted anew on the dev splits.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from iida_cache.corpora.corpus import ANNOTATED, open_corpus
from iida_cache.corpora.gold import Gold
from iida_cache.neural.one_pass.resolver import OnePass
from iida_cache.resolvers.calibration import Calibration
from iida_cache.resolvers.joint import Joint
from iida_cache.resolvers.model import Model
from iida_cache.training.calibration import best_mix, calibrate
from iida_cache.training.material import described
from iida_cache.training.neural.examples import all_options


def remixed(neural: Model, joint: Model, corpora: Sequence[Sequence[Gold]]) -> Model:
    network, linear = neural.slots, joint.slots
    if not (isinstance(network, OnePass) and isinstance(linear, Joint)):
        raise SystemExit("--model must be a one-pass model, and --base a joint one")
    # Word clusters are numbered anew by each training, so the network must do without them.
    alone = replace(network, features=[each for each in network.features if ".class" not in each], linear=None)
    dev = [gold for golds in corpora for gold in golds]
    text, policy = described(dev, joint.frontend, joint.knowledge), joint.policy(neural.cache)
    columns = [
        (alone.ranker(each), linear.ranker(each), text.accepts(each.predicate, each.filler), each.sizes)
        for each in all_options(text.pred, policy, None)
    ]
    # Each corpus counts the same, or the largest would decide alone.
    corpus = np.arange(len(corpora)).repeat([*map(len, corpora)])[
        text.parse.tokens.document[text.parse.predicates.token]
    ]
    by_network, by_linear, right, sizes = map(np.concatenate, zip(*columns, strict=True))
    mix = best_mix(by_network, by_linear, right, sizes, 1 / np.bincount(corpus)[corpus])
    slots = replace(alone, linear=linear, mix=mix)
    training = {**neural.training, "base": joint.training}
    model = replace(joint, kind=neural.kind, slots=slots, cache=neural.cache, calibration=Calibration())
    return replace(
        model, calibration=calibrate(text, model.fill(text.parse, policy), threshold=True), training=training
    )


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", nargs="+", default=[*ANNOTATED, "genres"])
    parser.add_argument("--model", default="neural")
    parser.add_argument("--base", default="joint")
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args(arguments)
    dev = [open_corpus(name).read("dev") for name in options.corpus]
    remixed(Model.open(options.model), Model.open(options.base), dev).save(options.output)


if __name__ == "__main__":
    main()
