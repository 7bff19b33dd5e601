"""Checks for the optional libraries that the neural models need, and configures them."""

import os
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any

from iida_cache.errors import MissingExtra

# For each job, the extra to install and the libraries that it needs from there.
_NEEDS = {
    "neural": ("neural", ("torch", "transformers", "safetensors")),
    "export": ("neural", ("onnx",)),
    "onnx": ("onnx", ("onnxruntime", "tokenizers")),
}


def require(job: str) -> None:
    extra, libraries = _NEEDS[job]
    missing = [name for name in libraries if find_spec(name) is None]
    if not missing and "tokenizers" in libraries and not version("tokenizers").startswith("0."):
        missing = ["tokenizers before 1.0"]  # 1.0 changed the whole interface
    if missing:
        raise MissingExtra(f'this needs {", ".join(missing)}; in the iida-cache folder, run: pip install ".[{extra}]"')


def quiet_onnxruntime() -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # on Windows, ORT_DISABLE_TELEMETRY is not enough
    return onnxruntime


def threads() -> int:
    """The number of threads to use: OMP_NUM_THREADS (set for pool workers), or else the cores available to us."""
    from joblib import cpu_count

    asked = os.environ.get("OMP_NUM_THREADS", "")
    return int(asked) if asked.isdecimal() and int(asked) else cpu_count()
