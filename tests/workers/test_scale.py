"""Several processes, and a real cluster on this machine, give what one process gives."""

import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack
from itertools import count, islice
from pathlib import Path

import pytest

from iida_cache import IidaCacheError, Resolver, UsageError
from iida_cache.frontend.source import MAX_CHARACTERS
from iida_cache.workers.parallel import spread
from tests.jobs.test_resume import COMMAND, ENVIRONMENT, corpus, until

TEXTS = [json.loads(line)["text"] for line in corpus().splitlines()]


@pytest.mark.parametrize("name", ["out.jsonl.gz", "out.html"])
def test_two_jobs_give_the_same_bytes(cli, name):
    Path("in.jsonl").write_text(corpus(7) + "oops\n" + corpus(20))
    one = cli("resolve", "in.jsonl", "-o", name), Path(name).read_bytes()
    two = cli("resolve", "in.jsonl", "-o", name, "-j", 2), Path(name).read_bytes()
    assert (two[0].status, two[1]) == (1, one[1])
    assert "in.jsonl:8: not JSON" in two[0].err


def test_pipe_with_a_users_policy_is_in_order_and_reads_only_a_little_ahead(default_model):
    class Forgetful:
        needs_answers = False

        def start(self):
            return self

        def candidates(self, sentence):
            return []

        def update(self, sentence, answers):
            pass

    resolver, numbers = Resolver(default_model, Forgetful()), count()
    results = resolver.pipe((TEXTS[number % 8] for number in numbers), n_jobs=2)
    assert [*islice(results, 8)] == [*resolver.pipe(TEXTS)] != [*Resolver(default_model).pipe(TEXTS)]
    results.close()
    assert next(numbers) <= 8 + 2 * 8


def test_a_failing_input_does_not_cost_the_results_before_it():
    results = spread(abs, (-6 // number for number in (3, 2, 1, 0)), jobs=2)
    assert [*islice(results, 3)] == [2, 3, 6]
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_pipe_resolves_what_it_read_before_its_input_failed(resolve):
    results = resolve.pipe("猫" * (2 // number) for number in (2, 1, 0))
    assert [each.text for each in islice(results, 2)] == ["猫", "猫猫"]
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_no_temporary_folder(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    with pytest.raises(IidaCacheError, match="TMPDIR"):
        list(spread(abs, [1, 1], jobs=2))


def test_a_worker_that_dies():
    with pytest.raises(IidaCacheError, match="a worker was killed"):
        list(spread(os._exit, [1, 1], jobs=2))


def test_what_cannot_be_sent_to_a_worker():
    with pytest.raises(UsageError, match="cannot be sent"):
        list(spread(threading.Lock().acquire, [False, False], jobs=2))


@pytest.mark.parametrize("options", [{"n_jobs": 0}, {"n_jobs": 1.5}])
def test_bad_jobs(resolve, options):
    with pytest.raises(UsageError, match="jobs"):
        resolve.pipe(TEXTS, **options)


def test_a_document_past_the_limit_is_refused(resolve):
    with pytest.raises(UsageError, match="5,000,000 characters"):
        resolve("猫" * (MAX_CHARACTERS + 1))


@pytest.fixture
def dask(tmp_path):
    """Starts `dask scheduler` or `dask worker`, in a folder of its own and on the loopback interface."""
    pytest.importorskip("distributed")
    (folder := tmp_path / "elsewhere").mkdir()
    with ExitStack() as stack:

        def start(*words):
            command = [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0"]
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, env=ENVIRONMENT))
            stack.callback(process.kill)
            return process

        yield start


def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(cli, dask, tmp_path):
    card = tmp_path / "scheduler.json"
    dask("scheduler", "--port", "0", "--scheduler-file", card)
    until(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
    address, log = json.loads(card.read_text())["address"], Path("out.jsonl.part.log")
    first = dask("worker", address, "--nthreads", "2", "--no-nanny")
    Path("in.jsonl").write_text(corpus(60))
    lines = corpus(60).encode().splitlines(keepends=True)
    command = [*COMMAND, "-o", "out.jsonl", "--scheduler", address]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=ENVIRONMENT) as client:
        try:
            client.stdin.writelines(lines[:30])
            client.stdin.flush()
            until(lambda: log.exists() and log.read_bytes().count(b"\n") > 2)
            first.kill()  # it holds results that the client has not fetched, and the only copy of the model
            dask("worker", address, "--nthreads", "1", "--no-nanny")
            client.communicate(b"".join(lines[30:]), timeout=180)
        finally:
            client.kill()
    assert client.returncode == 0
    assert Path("out.jsonl").read_bytes() == cli("resolve", "in.jsonl", "--to", "jsonl").out.encode()


def test_a_scheduler_that_is_not_there(cli, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("iida_cache.workers.cluster._PATIENCE", 0.5)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        run = cli("resolve", "--text", "猫", "--scheduler", f"tcp://127.0.0.1:{ours.getsockname()[1]}")
    assert run.status == 1 and run.complaint().startswith("no Dask scheduler answers")


@pytest.mark.parametrize("address", ["smoke://signals", "127.0.0.1:port", "no-port"])
def test_a_malformed_address(cli, address):
    pytest.importorskip("distributed")
    assert "such as tcp://" in cli("resolve", "--text", "猫", "--scheduler", address).complaint()


def test_without_dask_the_error_says_how_to_get_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "iida_cache.workers.cluster", None)
    assert "[cluster]" in cli("resolve", "--text", "猫", "--scheduler", "unused").complaint()
