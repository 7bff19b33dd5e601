"""Runs the examples of docs/output.md, in order."""

import re
import shlex
from pathlib import Path

GUIDE = (Path(__file__).parents[2] / "docs" / "output.md").read_text(encoding="utf-8")


def test_the_examples_do_what_they_show(cli):
    last, names = "", {}
    for language, code in re.findall(r"```(\w+)\n(.*?)```", GUIDE, re.DOTALL):
        if language == "python":
            exec(code, names)
        for command, shown in re.findall(r"\$ iida-cache (.*)\n([^$]*)", code):
            status, last, _ = cli(*shlex.split(command))
            assert status == 0 and last.startswith(shown)
    assert all(Path(f"result.{extension}").stat().st_size for extension in ("html", "csv", "knp"))
    words = re.findall(r"^    (\S+\t.*)", GUIDE, re.MULTILINE)
    assert words and set(words) <= set(last.splitlines())
