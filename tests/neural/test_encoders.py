"""Encoders without absolute positions: our BiLSTM, DeBERTa and ModernBERT."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers

import iida_cache
from iida_cache.cli import main
from iida_cache.neural.encoder import Network
from iida_cache.neural.recurrent import recurrent
from iida_cache.training.neural.hyperparameters import Hyperparameters
from iida_cache.training.neural.runs import Run
from tests.neural.tiny import SIZE
from tests.support import EXAMPLE, assert_well_formed


def test_padding_does_not_reach_the_states_of_a_recurrent_encoder(data):
    network, rows = Network(recurrent(data.pretrained, 16)).eval(), [np.arange(6, 15), np.arange(20, 24)]
    with torch.no_grad():
        alone = network.encoder(torch.tensor(rows[1])[None])[0]
        assert torch.allclose(network.encode(rows)[1, :4], alone, atol=1e-5)


@pytest.mark.parametrize("objective", ["pzero", "cloze", "as", "as-pzero", "one-pass"])
def test_a_recurrent_encoder_learns_each_objective(data, tmp_path, objective):
    few = replace(data, train=data.train[:2], dev=data.train[:2], raw=data.raw[:1] * 6, base={})
    recipe = Hyperparameters(150, 30, 1e-2, 1e-2, dropout=0, checks=1, recurrent=32)
    assert Run(few, objective, recipe)(tmp_path / "run").best == 100


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("deberta-v2", {"relative_attention": True, "position_biased_input": False, "pos_att_type": ["p2c", "c2p"]}),
        ("modernbert", {"bos_token_id": 0, "cls_token_id": 0, "eos_token_id": 2, "sep_token_id": 2}),
    ],
)
def test_an_encoder_with_relative_positions_trains_and_exports(encoders, tiny_corpus, tmp_path, kind, settings):
    folder = shutil.copytree(encoders["roberta"], tmp_path / "encoder")
    size = SIZE | {"vocab_size": transformers.AutoConfig.from_pretrained(folder).vocab_size, "pad_token_id": 1}
    config = transformers.AutoConfig.for_model(kind, **size, **settings)
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    data, checkpoint, exported = (tmp_path / name for name in ("data", "checkpoint", "exported"))
    for words in (
        ["prepare", tiny_corpus, "--encoder", folder, "-o", data],
        ["finetune", data, "--model", "one-pass", "--updates", 5, "-o", checkpoint],
        ["export", checkpoint, "--float", "-o", exported],
    ):
        assert main(["neural", *map(str, words)]) == 0
    first, second = (iida_cache.load(each, min_score=0)(EXAMPLE * 3) for each in (checkpoint, exported))
    assert_well_formed(second, EXAMPLE * 3)
    assert [each.score for each in second.zeros] == pytest.approx([each.score for each in first.zeros], abs=0.002)
