"""The libraries that the core install leaves out."""

from importlib.metadata import version
from importlib.util import find_spec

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
