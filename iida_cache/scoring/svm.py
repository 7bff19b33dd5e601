"""Linear SVMs and Ranking SVM on hashed features, by scikit-learn."""

import warnings
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from iida_cache.arrays import Array

TABLE_BITS = 18


def fit_svm(sides: Sequence[Array], labels: Array, cost: float, bits: int = TABLE_BITS) -> Array:
    """Fit a linear SVM, and return weights of shape (2 ** bits, sides).

    Each side is an array of hashes, (instances, templates), with its own weights, such as one candidate of a pair.
    """
    rows = np.hstack([(side & np.uint32((1 << bits) - 1)) + (number << bits) for number, side in enumerate(sides)])
    return _fit(rows, np.ones(rows.shape), labels, cost, len(sides) << bits).reshape(len(sides), -1).T


def fit_ranking_svm(better: Array, worse: Array, cost: float, bits: int = TABLE_BITS) -> Array:
    """Fit a Ranking SVM (Joachims 2002) on pairwise differences, and return weights of shape (2 ** bits, 1).

    Every other pair is reversed, so that the classifier sees both classes.
    """
    labels = np.arange(len(better)) % 2 == 0
    rows = np.hstack([better, worse]) & np.uint32((1 << bits) - 1)
    values = np.outer(np.where(labels, 1.0, -1.0), np.repeat([1, -1], better.shape[1]))
    return _fit(rows, values, labels, cost, 1 << bits)[:, None]


def _fit(rows: Array, values: Array, labels: Array, cost: float, size: int) -> Array:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    weights = np.zeros(size, np.float32)
    if not len(labels):
        return weights
    if labels.all() or not labels.any():  # scikit-learn insists on two classes; a row of zeros changes no weight
        rows, values = np.vstack([rows, rows[0]]), np.vstack([values, 0 * values[0]])
        labels = np.append(labels, not labels[0])
    used, columns = np.unique(rows.ravel(), return_inverse=True)
    pointers = np.arange(len(rows) + 1, dtype=np.int32) * rows.shape[1]
    matrix = csr_array((values.ravel(), columns.astype(np.int32), pointers), shape=(len(rows), len(used)))
    matrix.sum_duplicates()
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm = LinearSVC(C=cost, fit_intercept=False, dual=True, tol=0.05, max_iter=200, random_state=0).fit(
            matrix, labels
        )
    weights[used] = svm.coef_[0]
    return weights
