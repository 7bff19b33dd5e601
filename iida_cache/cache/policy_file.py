"""A cache policy in a user's Python file, which a command line names as in `--cache mine.py:Recent`.

Loading one runs the file. So only commands do that: a model folder or a string given to `load` never can.
"""

import hashlib
import runpy
from dataclasses import dataclass
from pathlib import Path

from iida_cache.cache.policy import CachePolicy
from iida_cache.errors import UsageError


@dataclass(frozen=True)
class PolicyFile:
    path: Path
    name: str
    digest: str  # of the file, so that results saved for one version are not used for the next

    @classmethod
    def named_by(cls, cache: str) -> "PolicyFile | None":
        """Return None if `cache` names no Python file, as `entity:10` does."""
        file, _, name = cache.rpartition(":")
        if cache.endswith(".py"):
            raise UsageError(f"--cache needs the name of the policy in the file too, as in {cache}:Recent")
        if not file.endswith(".py"):
            return None
        try:
            path = Path(file).expanduser().resolve()
            return cls(path, name, hashlib.sha256(path.read_bytes()).hexdigest())
        except OSError as error:
            raise UsageError(f"cannot read the policy's file {file}: {error.strerror}") from None

    def load(self) -> CachePolicy:
        try:
            found = runpy.run_path(str(self.path)).get(self.name)
            policy = found() if isinstance(found, type) else found
        except Exception as error:
            raise UsageError(f"cannot load {self.name} from {self.path}: {type(error).__name__}: {error}") from None
        if not isinstance(policy, CachePolicy):
            raise UsageError(f"{self.path} has no class or object {self.name!r} with a start() method")
        return policy


def loaded(cache: str | None) -> str | CachePolicy | None:
    """Return the policy that a `--cache` option names in a file. Any other value stays as it is."""
    return file.load() if cache and (file := PolicyFile.named_by(cache)) else cache
