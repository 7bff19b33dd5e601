"""What the neural libraries are told. A stand-in takes onnxruntime's place, so the real one never starts untold."""

import gc
import os
import pickle
import subprocess
import sys

import joblib
import pytest

from iida_cache.resolvers.model import Model

SWITCHES = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY", "DISABLE_SAFETENSORS_CONVERSION")
STAND_IN = """
import os
from unittest.mock import MagicMock as SessionOptions

print("imported with", os.environ.get("ORT_DISABLE_TELEMETRY"))
get_available_providers = list

def disable_telemetry_events():
    print("events off")

def InferenceSession(*arguments, **options):
    print("used")
    raise SystemExit
"""
QUANTIZATION = "from unittest.mock import Mock; from . import InferenceSession as quantize_dynamic; QuantType = Mock()"
TOLD = ["imported with 1", "events off", "used"]


@pytest.fixture
def python(tmp_path):
    """The lines that some code prints, in a process that inherits none of the switches."""
    (package := tmp_path / "onnxruntime").mkdir()
    (package / "__init__.py").write_text(STAND_IN)
    (package / "quantization.py").write_text(QUANTIZATION)
    env = {name: value for name, value in os.environ.items() if name not in SWITCHES}

    def run(code, given=b""):
        code = f"import sys; sys.path.insert(0, {str(tmp_path)!r}); {code}"
        return subprocess.check_output([sys.executable, "-c", code], env=env, input=given).decode().splitlines()

    return run


def test_resolving_sends_no_telemetry(python):
    pytest.importorskip("tokenizers")
    assert python("import iida_cache; iida_cache.load('neural')('\\u8d70\\u3063\\u305f')") == TOLD


def test_nor_does_a_worker(python):
    pytest.importorskip("onnxruntime")
    runtime = pickle.dumps(Model.open("neural").slots.runtime)
    assert python("import pickle; pickle.load(sys.stdin.buffer).states(None, None)", runtime) == TOLD


def test_nor_does_exporting(python):
    pytest.importorskip("torch")
    code = "import torch; from iida_cache.training.neural.export import _graph; "
    assert python(code + "_graph(torch.nn.Linear(2, 2), {'x': torch.zeros(1, 2)}, ['MatMul'])") == TOLD


def test_hugging_face_gets_no_telemetry_and_converts_nothing(python):
    pytest.importorskip("transformers")
    code = (
        "import iida_cache.neural.pretrained; from huggingface_hub import constants; import os;"
        "print(constants.HF_HUB_DISABLE_TELEMETRY, os.environ.get('DISABLE_SAFETENSORS_CONVERSION'))"
    )
    assert python(code) == ["True 1"]


@pytest.mark.parametrize(("asked", "threads"), [("", 3), ("0", 3), ("5", 5)])
def test_onnx_takes_the_cores_that_the_process_is_allowed(monkeypatch, asked, threads):
    pytest.importorskip("onnxruntime")
    monkeypatch.setattr(joblib, "cpu_count", lambda: 3)
    monkeypatch.setenv("OMP_NUM_THREADS", asked)
    sessions = Model.open("neural").slots.runtime._sessions.values()
    assert {each.get_session_options().intra_op_num_threads for each in sessions} == {threads}


def test_opening_a_model_leaves_no_session_behind():
    """A parent of workers needs none, and a forked child that inherited one would hang as it exits."""
    session = pytest.importorskip("onnxruntime").InferenceSession
    gc.collect()
    before = sum(type(each) is session for each in gc.get_objects())
    model = Model.open("neural")
    assert (model.kind, sum(type(each) is session for each in gc.get_objects())) == ("one-pass", before)
