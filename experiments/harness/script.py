"""Gives the experiment scripts the same error messages and exit statuses as iida-cache itself."""

import argparse
from collections.abc import Callable
from typing import NoReturn

from iida_cache import IidaCacheError, UsageError
from iida_cache.cli.console import complain


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see --help)")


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
