import json
import zlib

import numpy as np
import pytest

from iida_cache import ModelError
from iida_cache.model_folder import Part, read_folder, shipped, write_folder
from iida_cache.resolvers.model import Model


def write(folder, name="猫"):
    parts = {"whole": Part.of({"piece": Part({"size": 2}, {"weights": np.array([1, -2], np.int8)})}), "bare": Part({})}
    write_folder(folder, {"name": name}, parts)
    return folder


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path / "new" / "model")


def test_round_trip(folder):
    about, parts = read_folder(folder)
    piece = parts["whole"]["piece"]
    assert (about, piece.settings, piece.arrays["weights"].tolist()) == (
        {"format": 1, "name": "猫"},
        {"size": 2},
        [1, -2],
    )
    assert sorted(path.name for path in folder.iterdir()) == ["model.json", "whole.npz"]


def test_writing_again_keeps_the_card_and_leaves_no_draft(folder):
    (folder / "README.md").write_text("card")
    assert read_folder(write(folder, "犬"))[0]["name"] == "犬"
    assert ((folder / "README.md").read_text(), [*folder.parent.iterdir()]) == ("card", [folder])


def test_a_failed_write_leaves_the_old_model(folder, monkeypatch):
    def full_disk(*arguments, **options):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(np, "savez_compressed", full_disk)
    with pytest.raises(ModelError, match="No space left"):
        write(folder, "犬")
    assert (read_folder(folder)[0]["name"], [*folder.parent.iterdir()]) == ("猫", [folder])


@pytest.mark.parametrize("target", [".", "notes.txt", "notes.txt/model"])
def test_other_files_are_never_overwritten(tmp_path, target):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ModelError, match=r"not a model folder|not a writable folder"):
        write(tmp_path / target)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("name", ["model.json", "whole.npz"])
def test_a_missing_file(folder, name):
    (folder / name).unlink()
    with pytest.raises(ModelError, match=rf"\A.*{name} is missing\Z"):
        read_folder(folder)


@pytest.mark.parametrize("name", ["model.json", "whole.npz"])
@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda data: b"", id="empty"),
        pytest.param(lambda data: data[: len(data) // 2], id="cut off"),
        pytest.param(lambda data: data[:40] + b"\xff" + data[41:], id="one byte"),
        pytest.param(lambda data: b"[]", id="other JSON"),
        pytest.param(lambda data: b"{}", id="empty JSON"),
    ],
)
def test_a_damaged_file(folder, name, damage):
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    with pytest.raises(ModelError, match=rf"\A.*{name} is damaged.*\Z"):
        read_folder(folder)


def edit(folder, **changes):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def test_a_newer_format(folder):
    edit(folder, format=2)
    with pytest.raises(ModelError, match="format 2; upgrade"):
        read_folder(folder)


def test_a_pickle_is_never_loaded(folder):
    np.savez(folder / "whole.npz", weights=np.array([{}]))
    edit(folder, checksums={"whole": zlib.crc32((folder / "whole.npz").read_bytes())})
    with pytest.raises(ModelError, match=r"damaged.*pickle"):
        read_folder(folder)


def test_a_manifest_saved_by_a_windows_editor_still_opens(folder):
    path = folder / "model.json"
    path.write_text(path.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert read_folder(folder)[0]["name"] == "猫"


def test_the_shipped_models_hold_no_file_twice():
    files = [path.read_bytes() for path in shipped("models").glob("*/*.npz")]
    assert len(set(files)) == len(files) > 3


def test_a_shipped_model_is_saved_whole(tmp_path):
    Model.open("iida2009").save(tmp_path / "mine")
    assert {path.stem for path in tmp_path.glob("mine/*.npz")} == {
        "frontend",
        "preferences",
        "caches",
        "coreference",
        "resolver",
    }
