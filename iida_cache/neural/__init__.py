"""The neural resolvers. Each model has a subpackage, and the modules here hold the code that they share."""

import os

# Stop these libraries from contacting their vendors. This runs before they are imported, in workers too.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", DISABLE_SAFETENSORS_CONVERSION="1")
