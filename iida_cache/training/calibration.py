"""Fitting, on dev, of scores to probabilities and of the default least score."""

import numpy as np

from iida_cache.arguments import ArgumentType
from iida_cache.arrays import Array
from iida_cache.corpora.aligned import OPTIONAL, DescribedGold
from iida_cache.evaluation.scores import zero_f1
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.resolvers.calibration import GENRE, KINDS, Calibration, answer_kinds, logit
from iida_cache.resolvers.fillers import DEP, NONE, Fillers

_ENOUGH = 20  # right answers, and wrong ones, to fit a kind's curve to
_IN_RANGE = 0.1  # the fit is for scores that a user may see
_LEAST_DEP = 0.4  # F1 peaks where the least score is about half of it
_NOISE = 0.3  # points of F1; among thresholds this near the best, the lowest restores the most


def calibrate(dev: DescribedGold, fillers: Fillers, *, threshold: bool) -> Calibration:
    """`fillers` has an uncalibrated answer for every slot that the model can fill at all."""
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


def _fit(dev: DescribedGold, fillers: Fillers, kinds: Array, pred: PredicateAttributes) -> Calibration:
    from sklearn.linear_model import LogisticRegression

    right, _ = dev.verdicts(fillers.filler)
    counted = (fillers.filler != NONE) & ~(right & (dev.type == OPTIONAL)) & (fillers.score >= _IN_RANGE)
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
