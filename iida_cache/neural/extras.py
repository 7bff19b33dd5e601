"""The libraries that the core install leaves out."""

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
        missing = ["tokenizers before 1.0"]  # which changed the whole interface
    if missing:
        raise MissingExtra(f'this needs {", ".join(missing)}; in the iida-cache folder, run: pip install ".[{extra}]"')


def quiet_onnxruntime() -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # on Windows, ORT_DISABLE_TELEMETRY is not enough
    return onnxruntime


def threads() -> int:
    """What affinity and a container's quota allow, unless OMP_NUM_THREADS is set, as it is for the pool's workers."""
    from joblib import cpu_count

    asked = os.environ.get("OMP_NUM_THREADS", "")
    return int(asked) if asked.isdecimal() and int(asked) else cpu_count()
