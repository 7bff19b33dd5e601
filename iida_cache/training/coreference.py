"""Trains the mention ranker on the corpora's coreference chains."""

from collections.abc import Sequence

import numpy as np

from iida_cache.arrays import Array, prefix_sums, ranges
from iida_cache.cache.policy import CachePolicy
from iida_cache.cache.walk import Walk
from iida_cache.corpora.aligned import DescribedGold
from iida_cache.resolvers.coreference import Contest, Linker, contest
from iida_cache.resolvers.ranking import OptionLayout
from iida_cache.scoring.learner import Instances, Learner, softmax_gradient, steps
from iida_cache.training.features import FeatureFiles


def train_linker(folds: Sequence[DescribedGold], policy: CachePolicy, files: FeatureFiles, seed: int = 0) -> Linker:
    """If the corpora label no coreference, the linker goes by spelling alone."""
    features = files.features("coreference", "links")
    hashed, columns = [], []
    for fold in folds:
        if len((found := gold_contest(fold, policy)).links.mention):
            hashed.append(Instances.of(features, found.links.roles()))
            columns.append((found.links.sizes, *link_labels(fold, found)))
    if not any(right.any() for _, right, _ in columns):
        return Linker()
    learner = Learner(features, 1, files.recipe("coreference", "links"), np.random.default_rng(seed))
    instances, (sizes, right, new) = Instances.join(hashed), map(np.concatenate, zip(*columns, strict=True))
    starts = prefix_sums(sizes)
    for batch in steps(np.arange(len(sizes)), learner):
        rows, layout = ranges(starts[batch], sizes[batch]), OptionLayout(sizes[batch], 1)
        scores = layout.merge(np.zeros(len(batch)), learner.forward(instances[rows], sizes[batch]))
        gradient = softmax_gradient(scores, layout.merge(new[batch], right[rows, None]), layout.sizes)
        learner.backward(gradient[layout.pair_rows])
    return Linker(learner.scorer())


def gold_contest(fold: DescribedGold, policy: CachePolicy) -> Contest:
    """The possible links of annotated text. A cache policy that needs answers gets the gold ones."""
    cached = [each for group in Walk(policy, fold.pred, fold.antecedents) for each in group.cached]
    return contest(fold.bunsetsu, cached)


def link_labels(fold: DescribedGold, found: Contest) -> tuple[Array, Array]:
    """Return whether each link is right, and whether each mention may start a new entity."""
    links, chain = found.links, fold.chains[found.rows]
    right = (chain[links.mention] == chain[links.antecedent]) & (chain[links.mention] >= 0)
    new = ~np.logical_or.reduceat(right, prefix_sums(links.sizes)[:-1])
    # Model-labelled chains leave out many plain repeats, so such a link is neither right nor wrong.
    guessed = np.array([gold.model_labelled for gold in fold.golds])[links.mentions.document[links.mention]]
    return right | (guessed & links.spelled_alike & (chain[links.mention] < 0)), new
