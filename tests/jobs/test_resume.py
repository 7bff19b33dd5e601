"""Nothing is lost: runs that are stopped in every way, and finished with --resume."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import iida_cache
from iida_cache.formats.registry import WRITERS
from iida_cache.jobs.draft import Draft
from iida_cache.model_folder import shipped

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals, limits and locks")
COMMAND = [sys.executable, "-m", "iida_cache", "resolve"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(Path(iida_cache.__file__).parents[1])}
OUT, PART, LOG = Path("out"), Path("out.part"), Path("out.part.log")


def corpus(count=8):
    """Two documents fill a batch, and blanks take no time to resolve."""
    records = ({"text": f"猫が{number}匹来た。すぐに寝た。" + " " * 16_000, "n": number} for number in range(count))
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture
def stop(cli, monkeypatch):
    """Runs with Ctrl-C pressed half-way through writing the third batch."""
    Path("in.jsonl").write_text(corpus())
    write = Draft.write

    def interrupted(self, data, progress=None):
        if self.progress.documents < 4:
            return write(self, data, progress)
        write(self, data[:50])
        raise KeyboardInterrupt

    def run(*words):
        with monkeypatch.context() as patch:
            patch.setattr(Draft, "write", interrupted)
            stopped = cli("resolve", "in.jsonl", "-o", OUT, *words)
        assert stopped.status == 130
        assert stopped.err.endswith("stopped after 4 documents; to go on, repeat the command with --resume\n")

    return run


def whole(cli, form="jsonl"):
    return cli("resolve", "in.jsonl", "--to", form).out.encode()


def resume(cli, *words):
    return cli("resolve", "in.jsonl", "-o", OUT, "--resume", "--to", "jsonl", *words)


@pytest.mark.parametrize("form", WRITERS)
def test_any_format_resumes_with_no_gap_and_no_repeat(cli, stop, form, monkeypatch):
    expected = whole(cli, form)
    OUT.write_text("old")
    OUT.chmod(0o600)
    stop("--to", form)
    assert OUT.read_text() == "old" and PART.stat().st_mode == OUT.stat().st_mode
    resolved, inner = [], iida_cache.Resolver._resolve
    monkeypatch.setattr(iida_cache.Resolver, "_resolve", lambda *given: resolved.extend(given[1]) or inner(*given))
    assert resume(cli, "--to", form) == (0, "", "")
    assert (OUT.read_bytes(), len(resolved)) == (expected, 4)
    assert sorted(path.name for path in Path().iterdir()) == ["in.jsonl", "out"]


@pytest.mark.parametrize(
    ("path", "damage"),
    [
        (PART, lambda data: data[:20_000]),
        (PART, lambda data: data[:40_000] + bytes(len(data) - 40_000)),
        (PART, lambda data: b""),
        (LOG, lambda data: data[:-9]),
        (LOG, lambda data: data[:9]),
        (LOG, lambda data: data + b"[]\n"),
    ],
)
def test_what_a_power_cut_leaves(cli, stop, path, damage):
    stop("--to", "jsonl")
    path.write_bytes(damage(path.read_bytes()))
    stop("--to", "jsonl", "--resume")
    assert resume(cli).status == 0
    assert OUT.read_bytes() == whole(cli)


@pytest.mark.parametrize(
    ("words", "content", "cause"),
    [
        (["--cache", "all"], corpus(), "--cache was not set, and now is all"),
        (["--to", "csv"], corpus(), "--to was jsonl, and now is csv"),
        ([], corpus().replace('"n": 1', '"n": 9'), "first 4 documents are not those"),
        ([], corpus(3), "first 4 documents are not those"),
    ],
    ids=["cache", "format", "field", "shorter"],
)
def test_another_job_is_refused_and_spoils_nothing(cli, stop, words, content, cause):
    stop("--to", "jsonl")
    before = PART.read_bytes(), LOG.read_bytes()
    Path("in.jsonl").write_text(content)
    run = resume(cli, *words)
    assert run.status == 2 and cause in run.complaint()
    assert (PART.read_bytes(), LOG.read_bytes()) == before


def test_a_shipped_model_that_was_rebuilt_is_refused(cli, stop, monkeypatch, tmp_path):
    stop("--to", "jsonl")
    folder = shutil.copytree(shipped("models") / "joint", tmp_path / "models" / "joint")
    (folder / "model.json").write_bytes((folder / "model.json").read_bytes() + b" ")
    monkeypatch.setattr("iida_cache.resolvers.model.shipped", lambda name: tmp_path / name)
    assert "--model" in resume(cli).complaint()


def test_the_first_version_of_the_log_can_be_read(tmp_path):
    (tmp_path / PART).write_bytes(b"abcdef")
    (tmp_path / LOG).write_text(
        '{"format": 1, "settings": {"--to": "csv"}}\n'
        '{"documents": 2, "digest": "ab", "size": 3, "checksum": 891568578}\n'
    )
    draft = Draft(tmp_path / OUT, {"--to": "csv"}, resume=True)
    assert draft.progress == (2, "ab")
    draft.finish()
    draft.close()
    assert (tmp_path / OUT).read_bytes() == b"abc"


def test_a_bad_record_before_the_stop_still_counts(cli, stop):
    Path("in.jsonl").write_text("oops\n" + corpus())
    stop("--to", "jsonl")
    run = resume(cli)
    assert run.status == 1 and run.complaint().startswith("in.jsonl:1: not JSON")
    assert OUT.read_bytes() == whole(cli)


def test_resume_with_nothing_to_resume_starts(cli):
    Path("in.jsonl").write_text(corpus(1))
    assert resume(cli).status == 0
    assert OUT.read_bytes() == whole(cli)


def test_without_resume_a_run_starts_again(cli, stop):
    stop("--to", "csv")
    assert cli("resolve", "in.jsonl", "-o", OUT, "--to", "jsonl").status == 0
    assert OUT.read_bytes() == whole(cli)


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@posix
@pytest.mark.parametrize(("name", "jobs"), [("SIGINT", "2"), ("SIGTERM", "1"), ("SIGKILL", "2")])
def test_a_real_signal(cli, name, jobs):
    Path("in.jsonl").write_text(corpus(40))
    with subprocess.Popen(
        [*COMMAND, "-o", OUT, "--to", "jsonl", "-j", jobs],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=ENVIRONMENT,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's background jobs ignore it
    ) as process:
        process.stdin.write(corpus(30).encode())  # the pipe stays open, so the run cannot end first
        process.stdin.flush()
        until(lambda: LOG.exists() and LOG.read_bytes().count(b"\n") > 2)
        assert "another run is writing" in resume(cli).complaint()
        (os.killpg if name == "SIGINT" else os.kill)(process.pid, getattr(signal, name))  # Ctrl-C reaches workers too
        process.wait(120)
        errors = process.stderr.read()  # it ends only when the workers, which share it, have gone too
    assert process.returncode in (130, -signal.SIGKILL) and b"Traceback" not in errors and not OUT.exists()
    assert resume(cli).status == 0
    assert OUT.read_bytes() == whole(cli)


@posix
def test_a_full_disk(cli):
    import resource

    Path("in.jsonl").write_text(corpus())
    OUT.write_text("old")
    full = subprocess.run(
        [*COMMAND, "in.jsonl", "-o", OUT, "--to", "jsonl"],
        capture_output=True,
        env={**ENVIRONMENT, "PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (80_000, 80_000)),
    )
    assert (full.returncode, OUT.read_text()) == (1, "old")
    assert b"stopped after 4 documents" in full.stderr and b"cannot write out" in full.stderr
    assert resume(cli).status == 0
    assert OUT.read_bytes() == whole(cli)


@posix
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_closed_pipe_ends_quietly(cli, jobs):
    Path("in.jsonl").write_text(corpus(40))
    command = [*COMMAND, "in.jsonl", "--to", "jsonl", "-j", jobs]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=ENVIRONMENT) as process:
        process.stdout.readline()
        process.stdout.close()
        assert [line for line in process.stderr if b" documents in " not in line] == []  # progress, on a slow machine
        assert process.wait(120) == 0


def test_a_csv_draft_from_before_entities_keeps_its_columns(cli, stop, monkeypatch):
    def without_entities(path, settings, resume):
        return Draft(path, {name: value for name, value in settings.items() if name != "entities"}, resume=resume)

    with monkeypatch.context() as patch:
        patch.setattr(sys.modules["iida_cache.cli.resolve"], "open_results", without_entities)
        stop("--to", "csv")
    assert resume(cli, "--to", "csv").status == 0
    rows = [*csv.DictReader(OUT.read_text(encoding="utf-8-sig").splitlines())]
    assert [*rows[0]][-3:] == ["argument_end", "n", "other_fields"]
    assert {row["n"] for row in rows} == {*map(str, range(8))}
