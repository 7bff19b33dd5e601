"""Measures what a network has learned from PZERO alone, before any fine-tuning."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import torch

from harness.breakdown import measure
from harness.neural_lab import Job, Result
from harness.report import Row
from iida_cache.corpora.aligned import own_parse
from iida_cache.corpora.gold import Gold
from iida_cache.document import Parse
from iida_cache.neural.encoder import best_device
from iida_cache.neural.konno2021.inputs import Context
from iida_cache.neural.konno2021.networks import ASPzero, Pzero
from iida_cache.neural.konno2021.pzero_data import SENTENCES, noun_phrases, raw_texts
from iida_cache.neural.konno2021.resolver import Selection
from iida_cache.neural.vocabulary import readable
from iida_cache.resolvers.calibration import Calibration
from iida_cache.resolvers.model import Model
from iida_cache.training.neural.konno2021 import PzeroTask
from iida_cache.training.neural.prepared import pretrained_of


def pzero_accuracy(job: Job, golds: Sequence[Gold]) -> Row:
    """The accuracy of the network and of the baseline, in percent, on the PZERO instances of these documents."""
    network, parse = Pzero.trained(pretrained_of(job.folder)), own_parse(golds, Model.open("joint").frontend)
    length = min(job.recipe.length, network.encoder.longest)
    task = PzeroTask(network, [*raw_texts(parse, network.start.vocabulary)], length)
    nearest = [*nearest_is_right(parse)]
    with torch.no_grad():
        accuracy = task.score() if len(task.lengths) else 0.0
    return {
        "instances": len(nearest),
        "network": accuracy,
        "nearest_noun_phrase": 100 * sum(nearest) / (len(nearest) or 1),
    }


def nearest_is_right(parse: Parse) -> Iterator[bool]:
    """For each PZERO instance, whether the noun phrase before the mask is an answer, or the next if there is none."""
    tokens, spans = parse.tokens, noun_phrases(parse)
    for document, text in enumerate(map(readable, tokens.texts)):
        own = spans[slice(*tokens.document_sentences[document : document + 2])]
        sentences = [[text[start:end] for start, end in each] for each in own]
        for number, sentence in enumerate(sentences):
            window = [phrase for each in sentences[max(number + 1 - SENTENCES, 0) : number + 1] for phrase in each]
            for place in range(len(window) - len(sentence), len(window)):
                if window.count(window[place]) > 1:
                    yield window[place] == window[abs(place - 1)]


def without_fine_tuning(job: Job, golds: Sequence[Gold]) -> Result:
    """Run AS-PZERO with the pretrained weights as they are, as in footnote 4 of Konno et al. 2021."""
    torch.manual_seed(0)  # the exophora head is still random
    network = ASPzero(pretrained_of(job.folder)).to(best_device()).eval()
    selection = Selection(network, Context.FULL, min(job.recipe.length, network.encoder.longest))
    return measure(replace(Model.open("joint"), slots=selection, calibration=Calibration()), golds, "all")
