"""Fits the score calibration, the default thresholds and an ensemble's weights on the dev set."""

from itertools import product

import numpy as np

from iida_cache.arguments import ArgumentType
from iida_cache.arrays import Array, prefix_sums, softmax
from iida_cache.corpora.aligned import OPTIONAL, DescribedGold
from iida_cache.evaluation.scores import zero_f1
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.resolvers.agents import DAT, agents
from iida_cache.resolvers.calibration import GENRE, KINDS, Calibration, answer_kinds, logit
from iida_cache.resolvers.fillers import DEP, NONE, Fillers

_ENOUGH = 20  # a kind of answer is calibrated only if it has this many right answers and this many wrong ones
_IN_RANGE = 0.1  # lower raw scores are left out of the fit, because users rarely see them
_LEAST_DEP = 0.4  # the threshold for overt arguments; the threshold that maximises F1 is about half of that F1
_NOISE = 0.3  # F1 points; of the thresholds this close to the best, take the lowest, which has the highest recall


def calibrate(dev: DescribedGold, fillers: Fillers, *, threshold: bool) -> Calibration:
    """`fillers` must hold uncalibrated answers with no `min_score` applied. With `threshold`, also tune that on F1."""
    pred, kinds = dev.pred, answer_kinds(fillers.filler, fillers.types())
    calibration = _fit(dev, fillers, kinds, pred)
    if threshold:
        scores = calibration(fillers.score, kinds, pred, np.arange(len(kinds)))
        grid = {
            step / 100: zero_f1(dev, np.where(scores >= step / 100, fillers.filler, NONE)) for step in range(25, 51)
        }
        least = min(least for least, f1 in grid.items() if f1 >= max(grid.values()) - _NOISE)
        calibration.min_score = [_LEAST_DEP if kind == DEP else least for kind in range(len(ArgumentType))]
    return calibration


def best_mix(neural: Array, linear: Array, right: Array, sizes: Array, weights: Array | int = 1) -> tuple[float, float]:
    """Grid-search the weights of two models' logits, (options, cases), for the highest likelihood of `right`.

    `weights` says how much each predicate counts.
    """

    def likelihood(mix: tuple[float, float]) -> float:
        probability = softmax(mix[0] * neural + mix[1] * linear.astype(np.float32), sizes) * right
        return float((np.log(np.add.reduceat(probability, prefix_sums(sizes)[:-1]) + 1e-6).T * weights).sum())

    return max(product([step / 10 for step in range(1, 11)], [step / 10 for step in range(10)]), key=likelihood)


def _fit(dev: DescribedGold, fillers: Fillers, kinds: Array, pred: PredicateAttributes) -> Calibration:
    from sklearn.linear_model import LogisticRegression

    right, _ = dev.verdicts(fillers.filler)
    counted = (fillers.filler != NONE) & ~(right & (dev.type == OPTIONAL)) & (fillers.score >= _IN_RANGE)
    counted[agents(pred)[1], DAT] = False  # a rule finds these, and the corpora do not label them
    rights, wrongs = (np.bincount(kinds[counted & each], minlength=KINDS) for each in (right, ~right))
    fitted = np.minimum(rights, wrongs) >= _ENOUGH
    if not fitted.any():
        return Calibration()
    slots = np.nonzero(counted & fitted[kinds])
    kind, zero = np.eye(KINDS)[kinds[slots]], (kinds[slots] != DEP)[:, None]
    genre = [np.eye(size)[getattr(pred, name)[slots[0]]] * zero for name, size in GENRE.items()]
    groups = [kind * logit(fillers.score[slots])[:, None], kind, *genre]
    curve = LogisticRegression(fit_intercept=False, max_iter=500).fit(np.hstack(groups), right[slots])
    slope, intercept, *offsets = np.split(curve.coef_[0].round(4), np.cumsum([each.shape[1] for each in groups])[:-1])
    named = {name: values.tolist() for name, values in zip(GENRE, offsets, strict=True)}
    return Calibration(np.where(fitted, slope, 1).tolist(), intercept.tolist(), named)
