"""Prepared data, checkpoints and encoders are checked before training starts."""

import io
import shutil
from dataclasses import replace

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.torch import save_file

from iida_cache import ModelError
from iida_cache.neural.pretrained import Pretrained
from iida_cache.training.neural.hyperparameters import Hyperparameters
from iida_cache.training.neural.prepared import Prepared, pretrained_of
from iida_cache.training.neural.runs import Run, state_of
from tests.forging import forge

DAMAGED = r"\A.* is damaged \(.*\Z"
SHORT = Hyperparameters(2, 4, 1e-3, checks=1)


@pytest.fixture
def folder(data_folder, tmp_path):
    return shutil.copytree(data_folder, tmp_path / "data")


@pytest.mark.parametrize("read", [Prepared.open, pretrained_of])
@pytest.mark.parametrize("file", ["*.safetensors", "*tokenizer.json", "train.npz"])
def test_junk_with_a_matching_checksum(folder, file, read):
    forge(folder, file, b"")
    with pytest.raises(ModelError, match=DAMAGED):
        read(folder)


@pytest.mark.parametrize(
    ("file", "key"), [("train.npz", "passage.ids.values"), ("base.npz", "frontend.parser.weights")]
)
def test_a_table_that_lacks_a_row(folder, file, key):
    with np.load(folder / file) as arrays:
        np.savez(data := io.BytesIO(), **dict(arrays) | {key: arrays[key][:-1]})
    forge(folder, file, data.getvalue())
    with pytest.raises(ModelError, match=DAMAGED):
        Prepared.open(folder)


def test_a_state_without_weights(data, tmp_path):
    run, state = Run(replace(data, base={}), "as", SHORT), state_of(tmp_path / "run")
    run(tmp_path / "run", minutes=0)
    with safe_open(state, "pt") as stored:
        about = stored.metadata()
    save_file({}, state, about)
    with pytest.raises(ModelError, match=r"run\.resume is damaged"):
        run(tmp_path / "run")


def test_a_damaged_checkpoint_is_no_finished_run(data, tmp_path):
    run = Run(replace(data, base={}), "as", SHORT)
    run(tmp_path / "run")
    next(tmp_path.glob("run/*.safetensors")).write_bytes(b"half")
    with pytest.raises(ModelError, match=DAMAGED):
        run(tmp_path / "run")


@pytest.mark.parametrize(("file", "junk"), [("model.safetensors", "junk"), ("tokenizer.json", "{}")])
def test_a_damaged_encoder(encoders, tmp_path, file, junk):
    (shutil.copytree(encoders["roberta"], tmp_path / "encoder") / file).write_text(junk)
    with pytest.raises(ModelError, match=r"\Acannot load the .*\Z"):
        Pretrained.download(str(tmp_path / "encoder"), None)
