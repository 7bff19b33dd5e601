"""The package's exceptions. Each message is one line that names the cause and, where there is one, the remedy."""


class IidaCacheError(Exception):
    """The base of every error that this package raises on purpose."""


class UsageError(IidaCacheError, ValueError):
    """An option or argument has a value that cannot be used."""


class MissingExtra(UsageError):
    """The requested feature needs an optional dependency that is not installed."""


class InputError(IidaCacheError):
    """A file or record cannot be read, or a result cannot be written."""


class CorpusError(IidaCacheError):
    """A corpus is missing, malformed or unfit for the job."""


class ModelError(IidaCacheError):
    """A model folder or feature set is missing, damaged or too new."""
