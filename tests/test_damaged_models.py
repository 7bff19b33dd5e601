"""Damage that a checksum does not show. It must be named when the model is opened, in one line."""

import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import iida_cache
from iida_cache import ModelError
from iida_cache.cli import main
from iida_cache.model_folder import read_folder
from tests.forging import forge
from tests.support import EXAMPLE

FROZEN = Path(__file__).with_name("frozen") / "format1"
DAMAGED = r"\A.* is damaged \(.*\Z"
posix = pytest.mark.skipif(sys.platform != "linux", reason="needs devices, pipes and memory limits")


@pytest.fixture
def copy(tmp_path):
    def make(name):
        if (FROZEN / name).is_dir():
            return shutil.copytree(FROZEN / name, tmp_path / name)
        pytest.importorskip("onnxruntime" if name == "onnx" else "torch")
        shutil.unpack_archive(FROZEN / f"{name}.zip", tmp_path / name)
        return tmp_path / name

    return make


def assert_damaged(folder):
    with pytest.raises(ModelError, match=DAMAGED):
        iida_cache.load(folder)


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("joint", "resolver.npz"),
        ("onnx", "*encoder.onnx"),
        ("onnx", "*head.onnx"),
        ("onnx", "*tokenizer.json"),
        ("one-pass", "*.safetensors"),
        ("one-pass", "*tokenizer.json"),
        ("as-pzero", "*.safetensors"),
    ],
)
@pytest.mark.parametrize("junk", [b"", b"junk\n" * 9], ids=["empty", "junk"])
def test_junk_with_a_matching_checksum(copy, capfd, name, file, junk, jobs):
    forge(folder := copy(name), file, junk)
    assert main(["resolve", "--model", str(folder), "--text", EXAMPLE, "-j", str(jobs)]) == 1
    out, err = capfd.readouterr()
    assert (out, err.count("\n"), "is damaged" in err) == ("", 1, True)
    assert_damaged(folder)


def test_a_sound_graph_in_the_wrong_place(copy):
    folder = copy("onnx")
    forge(folder, "*head.onnx", next(folder.glob("*encoder.onnx")).read_bytes())
    assert_damaged(folder)


RESHAPED = {
    "rows": lambda table: np.concatenate([table, table[:1], table[:1], table[:1], table[:1], table[:1]]),
    "columns": lambda table: np.concatenate([table, table], -1),
    "axes": lambda table: table[..., None],
    "type": lambda table: table.astype(np.float32),
}


@pytest.mark.parametrize("change", RESHAPED.values(), ids=RESHAPED)
@pytest.mark.parametrize("name", ["joint", "iida2009"])
def test_every_table_is_checked(copy, name, change):
    folder = copy(name)
    _, parts = read_folder(folder)
    assert parts["resolver"].arrays
    for part, contents in parts.items():
        for key, table in contents.arrays.items():
            if (changed := change(table)).size or changed.shape != table.shape:
                whole = (folder / f"{part}.npz").read_bytes()
                np.savez(data := io.BytesIO(), **contents.arrays | {key: changed})
                forge(folder, f"{part}.npz", data.getvalue())
                assert_damaged(folder)
                forge(folder, f"{part}.npz", whole)


EDITS = {
    "nested": lambda text: "[" * 100_000,
    "infinite": lambda text: text.replace('"scale": ', '"scale": 1e999, "was": ', 1),
    "unknown attribute": lambda text: text.replace('"templates": [', '"templates": ["dep.hue", ', 1),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_a_manifest_that_cannot_be_used(copy, edit):
    path = copy("joint") / "model.json"
    path.write_text(edit(path.read_text(encoding="utf-8")), encoding="utf-8")
    assert_damaged(path.parent)


def limited(code, folder):
    """What the code prints. Should it read or copy without end, it fails and spares the machine."""
    prelude = (
        "import resource as r, sys; from pathlib import Path; from iida_cache.model_folder import *;"
        "r.setrlimit(r.RLIMIT_AS, (1 << 30,) * 2); r.setrlimit(r.RLIMIT_FSIZE, (1 << 24,) * 2);"
        "folder = Path(sys.argv[1]);"
    )
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    run = subprocess.run(
        [sys.executable, "-c", prelude + code, folder], capture_output=True, text=True, timeout=30, env=env, check=False
    )
    return run.stdout + run.stderr


@pytest.fixture(params=["device", "pipe"])
def make_endless(request):
    def make(path):
        path.unlink(missing_ok=True)
        path.symlink_to("/dev/zero") if request.param == "device" else os.mkfifo(path)

    return make


@posix
@pytest.mark.parametrize("name", ["model.json", "resolver.npz"])
def test_an_endless_file_is_not_read(copy, make_endless, name):
    make_endless((folder := copy("joint")) / name)
    assert f"{name} is damaged (it is not a regular file)" in limited("read_folder(folder)", folder)


@posix
def test_an_endless_manifest_is_not_read_before_writing(tmp_path, make_endless):
    make_endless(tmp_path / "model.json")
    output = limited("print(manifest_of(folder)); check_writable(folder)", tmp_path)
    assert output.startswith("{}\n")
    assert "is not a model folder" in output


@posix
def test_writing_again_mends_an_endless_part(copy, make_endless):
    make_endless((folder := copy("joint")) / "frontend.npz")
    assert limited(f"write_folder(folder, *read_folder(Path({str(FROZEN / 'joint')!r})))", folder) == ""
    assert iida_cache.load(folder)(EXAMPLE) == iida_cache.load(FROZEN / "joint")(EXAMPLE)


@posix
def test_links_to_files_still_work(tmp_path):
    for path in (FROZEN / "joint").iterdir():
        (tmp_path / path.name).symlink_to(path)
    assert iida_cache.load(tmp_path)(EXAMPLE) == iida_cache.load(FROZEN / "joint")(EXAMPLE)
