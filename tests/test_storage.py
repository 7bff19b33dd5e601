import sys
from pathlib import Path

import pytest

from iida_cache.storage import put_in_place, replacing

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and permission bits")


def file(path, text):
    path.write_text(text)
    return path


def folder(path, text):
    path.mkdir()
    file(path / text, text)
    return path


def texts(path):
    return [each.read_text() for each in path.rglob("*") if each.is_file()]


@pytest.fixture(params=[file, folder])
def make(request):
    return request.param


def test_the_target_changes_only_at_the_end(make, tmp_path):
    target = make(tmp_path / "out", "old")
    with replacing(target) as draft:
        make(draft, "new")
        assert sorted(texts(tmp_path)) == ["new", "old"]
    assert (texts(tmp_path), [*tmp_path.iterdir()]) == (["new"], [target])


def test_missing_parents_are_made(make, tmp_path):
    with replacing(target := tmp_path / "a" / "b" / "out") as draft:
        make(draft, "new")
    assert (texts(tmp_path), [*target.parent.iterdir()]) == (["new"], [target])


def test_an_interrupted_write_leaves_the_old_one(make, tmp_path):
    target = make(tmp_path / "out", "old")
    with pytest.raises(KeyboardInterrupt), replacing(target) as draft:
        make(draft, "new")
        raise KeyboardInterrupt
    assert (texts(tmp_path), [*tmp_path.iterdir()]) == (["old"], [target])


def test_a_failed_rename_leaves_the_old_one(make, tmp_path, monkeypatch):
    def refuse(*paths):
        raise PermissionError

    target = make(tmp_path / "out", "old")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(PermissionError), replacing(target) as draft:
        make(draft, "new")
    assert (texts(tmp_path), [*tmp_path.iterdir()]) == (["old"], [target])


def test_without_a_draft_nothing_changes(make, tmp_path):
    with replacing(make(tmp_path / "out", "old")):
        pass
    assert texts(tmp_path) == ["old"]


@posix
@pytest.mark.parametrize(("old", "new"), [(file, folder), (folder, file)])
def test_a_file_and_a_folder_never_replace_each_other(old, new, tmp_path):
    with pytest.raises(OSError, match="directory"), replacing(old(tmp_path / "out", "old")) as draft:
        new(draft, "new")
    assert texts(tmp_path) == ["old"]


@posix
def test_a_link_and_permissions_are_kept(make, tmp_path):
    target, link = make(tmp_path / "out", "old"), tmp_path / "link"
    target.chmod(0o710)
    link.symlink_to(target)
    with replacing(link) as draft:
        make(draft, "new")
    assert (link.is_symlink(), target.stat().st_mode & 0o777, set(texts(tmp_path))) == (True, 0o710, {"new"})


@posix
def test_put_in_place_keeps_permissions(tmp_path):
    target = file(tmp_path / "out", "old")
    target.chmod(0o640)
    put_in_place(file(tmp_path / "draft", "new"), target)
    assert (texts(tmp_path), target.stat().st_mode & 0o777) == (["new"], 0o640)
