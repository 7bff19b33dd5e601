"""A program that writes a line and waits for its answer must get one."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.jobs.test_resume import COMMAND, ENVIRONMENT

LINES = ["花子は傘を買った。", "電車に忘れた。", "雨が降った。"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot wait on a pipe")
@pytest.mark.parametrize(
    ("options", "after"),
    [
        ("--live", ""),
        ("--live --from jsonl", ""),
        ("--lines", ""),
        ("--from jsonl", ""),
        ("--from jsonl", " \n"),
        ("--from jsonl", "{bad}\n"),
    ],
)
def test_each_line_is_answered_before_the_next_is_written(options, after):
    command = [*COMMAND, *options.split(), "--to", "jsonl"]
    with (
        ThreadPoolExecutor(1) as reader,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=ENVIRONMENT) as process,
    ):
        for line in LINES:
            record = json.dumps({"text": line}) if "jsonl" in options else line
            process.stdin.write(f"{record}\n{after}".encode())
            process.stdin.flush()
            try:
                answer = reader.submit(process.stdout.readline).result(60)  # only so that a fault does not hang
            except TimeoutError:
                process.kill()
                raise
            assert json.loads(answer)["text"] == line
        process.stdin.close()
        assert bool(process.wait()) == ("bad" in after)
