"""What PZERO teaches carries over to zero anaphora, on a made-up language.

A text names an animal and a food, in either order. The next sentence has a verb, which takes one of the two kinds.
"""

from dataclasses import replace
from itertools import product

import numpy as np
import torch

from iida_cache.neural.konno2021.inputs import EncoderInput, with_query
from iida_cache.neural.konno2021.networks import ASPzero
from iida_cache.neural.konno2021.pzero_data import RawText
from iida_cache.neural.recurrent import recurrent
from iida_cache.training.neural.hyperparameters import Hyperparameters
from iida_cache.training.neural.prepared import pretrained_of
from iida_cache.training.neural.runs import Run


def texts(marks, *, seen):
    """Yield the two nouns in their order, the verb, and which of the nouns it takes. No pair is in both sets."""
    words = [each for each in range(6, 40) if each not in marks.particles]
    verbs, animals, foods = words[:2], words[2:8], words[8:14]
    for (row, animal), (column, food), kind, turned in product(enumerate(animals), enumerate(foods), (0, 1), (0, 1)):
        if bool((row + column) % 3) == seen:
            yield [food, animal] if turned else [animal, food], verbs[kind], kind ^ turned


def repeated(marks, nouns, verb, right):
    """Raw text, in which the second sentence repeats the noun."""
    ids = np.array([*nouns, marks.sep, nouns[right], marks.particles[0], verb, marks.sep])
    masked, answer = np.array([marks.mask, *ids[4:]]), np.array([len(ids) - right])
    return RawText(ids, np.array([0, 3, 7]), np.array([1]), masked, np.array([0, 4]), answer, np.array([0, 1]))


def omitted(marks, nouns, verb):
    """AS-PZERO's input for a second sentence that leaves the noun out."""
    ids = np.array([marks.cls, *nouns, marks.sep, verb, marks.sep])
    return with_query(EncoderInput(ids, range(4, 5), np.array([1, 2])), 0, marks)


def test_pzero_resolves_the_zeros_of_unseen_texts_without_fine_tuning(data, tmp_path):
    marks, recipe = data.pretrained.vocabulary.marks, Hyperparameters(300, 32, 5e-3, 5e-3, checks=1, recurrent=32)
    raw = [repeated(marks, *each) for each in texts(marks, seen=True)]
    Run(replace(data, raw=raw, base={}), "pzero", recipe)(tmp_path / "pzero")
    unseen = [*texts(marks, seen=False)]

    @torch.no_grad()
    def accuracy(weights):
        torch.manual_seed(0)
        positions, _ = ASPzero(weights).eval()([omitted(marks, nouns, verb) for nouns, verb, _ in unseen])
        return np.mean(positions[:, 0, 1:3].argmax(1).numpy() == [right for *_, right in unseen])

    assert accuracy(recurrent(data.pretrained, 32)) < 0.7  # chance is a half
    assert accuracy(pretrained_of(tmp_path / "pzero")) > 0.9
