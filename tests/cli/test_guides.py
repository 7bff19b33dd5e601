"""Runs the examples of the READMEs and the guides, follows their links, and checks that usage.md lists everything."""

import inspect
import re
import shlex
from pathlib import Path

import pytest
import typer

import iida_cache
from iida_cache.cli import app

DOCS = Path(__file__).parents[2] / "docs"
USAGE = (DOCS / "usage.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page",
    ["../README.md", "../README.ja.md", "entities.md", "files.md", "live.md", "recipes.md", "scale.md", "usage.md"],
)
def test_the_examples_do_what_they_show(cli, page):
    """A block under a file's name is that file."""
    guide = (DOCS / page).read_text(encoding="utf-8")
    for name, language, code in re.findall(r"(?s)(?:`(\S+)`:\n\n)?```(\w+)\n(.*?)```", guide):
        if name:
            Path(name).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, {})
        else:
            assert code.startswith("$ iida-cache ")
            for command, shown in re.findall(r"\$ iida-cache (.*)\n([^$]*)", code):
                status, out, err = cli(*shlex.split(command))
                assert status == shown.startswith("iida-cache:")
                assert not shown or err + out == shown


def test_every_link_leads_somewhere():
    pages = [*DOCS.glob("*.md"), *DOCS.parent.glob("README*.md"), *DOCS.parent.glob("models/*/README.md")]
    broken = []
    for page in pages:
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert pages and not broken


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def commands(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


def test_usage_lists_every_option():
    for name, command in commands(typer.main.get_command(app)):
        place = r"(?s)### resolve.*?###" if name == "resolve" else rf"\| \[`{name} .*"
        listed = set(re.findall(r"`(-[\w-]+)", re.search(place, USAGE)[0]))
        for option in command.params:
            assert option.param_type_name == "argument" or listed & {*option.opts}, (name, option.opts)


def test_usage_lists_every_python_name_and_argument():
    assert set(iida_cache.__all__) <= set(re.findall(r"`(\w+)", USAGE))
    resolver, analysis = iida_cache.Resolver, iida_cache.Analysis
    for function in (iida_cache.load, iida_cache.evaluate, resolver.__call__, resolver.pipe, analysis.restored):
        names = [name for name in inspect.signature(function).parameters if name != "self"]
        assert f"({', '.join(names)})" in USAGE.replace("*, ", "")
