"""What the neural models share: the encoder, its vocabulary, and a document as arrays. Each model has a subpackage."""

import os

# These libraries call their makers' servers unless told not to. Set here, this precedes any import, in workers too.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", DISABLE_SAFETENSORS_CONVERSION="1")
