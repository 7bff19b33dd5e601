"""Konno et al. 2021 with the cache as a filter, and the one-pass model. Only this package imports torch."""

import os

# These libraries call their makers' servers unless told not to. Set here, this precedes any import, in workers too.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", DISABLE_SAFETENSORS_CONVERSION="1")
