"""The edges of a run: no documents, and another run on the same file."""

import gzip
import sys
from contextlib import closing
from pathlib import Path

import pytest

from iida_cache import InputError
from iida_cache.jobs.draft import Draft

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs locks and links")


def test_no_documents_still_make_a_valid_file(cli):
    Path("in.jsonl").touch()
    for name in ("out.csv", "out.html", "out.jsonl.gz"):
        assert cli("resolve", "in.jsonl", "-o", name) == (0, "", "")
    assert Path("out.csv").read_text(encoding="utf-8-sig").startswith("id,sentence,")
    assert Path("out.html").read_text(encoding="utf-8").endswith("</header>\n</body>\n</html>\n")
    packed = Path("out.jsonl.gz").read_bytes()
    assert packed.startswith(b"\x1f\x8b") and gzip.decompress(packed) == b""


def test_one_run_at_a_time_writes_a_file_and_none_leaves_its_lock(tmp_path):
    with closing(Draft(tmp_path / "out", {}, resume=False)) as first:
        first.write(b"whole")
        first.finish()
        with pytest.raises(InputError, match="another run"):
            Draft(tmp_path / "out", {}, resume=False)
    with closing(Draft(tmp_path / "out", {}, resume=False)) as second:
        second.write(b"new")
        second.finish()
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("out", b"new")]


@posix
def test_an_output_that_links_to_itself(cli):
    Path("out.jsonl").symlink_to("out.jsonl")
    assert cli("resolve", "--text", "猫が来た。", "-o", "out.jsonl").status == 0
    assert "猫が来た。" in Path("out.jsonl").read_text(encoding="utf-8")
