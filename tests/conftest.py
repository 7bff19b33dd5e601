import os
import shutil
from typing import NamedTuple

import pytest

import iida_cache
from iida_cache.cli import main
from iida_cache.resolvers.model import KINDS, SHIPPED, Model

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # importorskip starts onnxruntime before the package can say so
pytest.register_assert_rewrite("tests.support")

from tests.support import knp, stories  # noqa: E402


@pytest.fixture(scope="session", params=KINDS)
def kind(request):
    return request.param


@pytest.fixture(scope="session", params=SHIPPED)
def model(request):
    """Each shipped model in turn. They are retrained, so assert only what any good model gives."""
    if request.param not in KINDS:
        pytest.importorskip("onnxruntime")
    return Model.open(request.param)


@pytest.fixture(scope="session")
def resolver(model):
    return iida_cache.Resolver(model)


@pytest.fixture(scope="session")
def default_model():
    return Model.open("joint")


@pytest.fixture(scope="session")
def resolve(default_model):
    return iida_cache.Resolver(default_model)


@pytest.fixture(scope="session")
def tiny_corpus(tmp_path_factory):
    """A folder of KNP files."""
    folder = tmp_path_factory.mktemp("stories")
    for number, story in enumerate(stories()):
        (folder / f"{number}.knp").write_text(knp(*story), encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def tiny_model(kind, tiny_corpus, tmp_path_factory):
    """The folder of a model of each kind, trained on `tiny_corpus`."""
    folder = tmp_path_factory.mktemp("trained") / kind
    assert main(["train", str(tiny_corpus), "--model", kind, "-o", str(folder)]) == 0
    return folder


@pytest.fixture
def model_copy(tiny_model, tmp_path):
    return shutil.copytree(tiny_model, tmp_path / "copy")


class Run(NamedTuple):
    status: int
    out: str
    err: str

    def complaint(self):
        """The one line on standard error."""
        (line,) = self.err.splitlines()
        assert line.startswith("iida-cache: ")
        return line.removeprefix("iida-cache: ")


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs the command line in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        return Run(main([*map(str, arguments)]), *capsys.readouterr())

    return run
