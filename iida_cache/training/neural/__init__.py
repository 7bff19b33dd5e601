"""Training of the neural models: preparing data, the objectives, the training loop, and export to ONNX."""
