"""Runs one function over many batches, on several cores or on a Dask cluster."""
