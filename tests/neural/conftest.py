import json
from importlib.util import find_spec

import pytest

from iida_cache.cli import main
from iida_cache.training.neural.prepared import Prepared


class NeuralModule(pytest.Module):
    """Skips each file here before it is imported. A skip at the top of this file would abort `pytest tests/neural`."""

    def collect(self):
        if not all(map(find_spec, ("torch", "transformers", "onnx", "onnxruntime"))):
            pytest.skip("needs the neural and onnx extras")
        return super().collect()


def pytest_pycollect_makemodule(module_path, parent):
    return NeuralModule.from_parent(parent, path=module_path)


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    import torch

    torch.set_num_threads(1)


@pytest.fixture(scope="session")
def encoders(tmp_path_factory):
    """Folders of tiny random encoders: one of the Japanese BERT's classes, and one of XLM-R's."""
    from tests.neural.tiny import bert, roberta

    return {name: make(tmp_path_factory.mktemp(name)) for name, make in (("bert", bert), ("roberta", roberta))}


@pytest.fixture(scope="session")
def raw_text(tmp_path_factory):
    from tests.neural.tiny import RAW

    path = tmp_path_factory.mktemp("raw") / "raw.jsonl"
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in RAW), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def data_folder(encoders, tiny_corpus, raw_text, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prepared") / "data"
    words = [tiny_corpus, "--raw", raw_text, "--encoder", encoders["roberta"], "--cache", "entity:10", "-o", folder]
    assert main(["neural", "prepare", *map(str, words)]) == 0
    return folder


@pytest.fixture
def data(data_folder):
    return Prepared.open(data_folder)
