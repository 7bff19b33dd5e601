"""The scripts' command lines. They take caches and report errors in the same way as iida-cache itself."""

import argparse
import shlex
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NoReturn

from iida_cache import CachePolicy, IidaCacheError, UsageError
from iida_cache.cache.policy_file import PolicyFile
from iida_cache.cache.spec import CacheSpec
from iida_cache.cli.console import complain


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see --help)")


def command(script: str, words: Sequence[str] | None) -> str:
    """The command line of this run, without the options that do not change its results."""
    neutral = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    neutral.add_argument("-j", "--jobs", "-o", "--output")
    return shlex.join(["python", f"experiments/{Path(script).name}", *neutral.parse_known_args(words)[1]])


def named_caches(texts: Iterable[str]) -> dict[str, str | PolicyFile]:
    """Check what was given to --cache, and name each for the tables. A policy in a file goes by its own name."""
    found: dict[str, str | PolicyFile] = {}
    for text in texts:
        if file := PolicyFile.named_by(text):
            file.load()
            if found.get(file.name, file) != file or file.name in ("all", "centering"):
                raise UsageError(f"two caches are called {file.name}; give yours a name of its own")
            found[file.name] = file
        else:
            CacheSpec.parse(text)
            found[text] = text
    return found


def opened(cache: str | PolicyFile) -> str | CachePolicy:
    return cache.load() if isinstance(cache, PolicyFile) else cache


def exit_status(work: Callable[[], object]) -> int:
    try:
        work()
        return 0
    except IidaCacheError as error:
        complain(error)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        complain("interrupted; the same command goes on from here")
        return 130
