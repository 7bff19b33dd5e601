"""What users stored must open whole in every later release.

tests/frozen holds small model folders of each format, with the results that they gave when they were made. Never
make them again: if this test fails, an attribute has changed its meaning, and needs a new name instead.
"""

import json
import shutil
from pathlib import Path

import pytest

import iida_cache

FROZEN = Path(__file__).with_name("frozen")
ROUNDED = ("as-pzero", "onnx")  # bf16 and int8 come out a little differently on each processor


@pytest.mark.parametrize("folder", sorted(FROZEN.glob("format*/*")), ids=lambda path: f"{path.parent.name}-{path.name}")
def test_a_frozen_model_gives_its_old_results(folder, tmp_path):
    if folder.suffix == ".zip":  # a network's tables are large and mostly empty
        for library in ["onnxruntime"] if folder.stem == "onnx" else ["torch", "transformers"]:
            pytest.importorskip(library)
        shutil.unpack_archive(folder, folder := tmp_path / folder.stem)
    tolerance = 0.03 if folder.name in ROUNDED else 0.0015
    for line in (folder / "results.jsonl").read_text(encoding="utf-8").splitlines():
        stored = json.loads(line)
        least = stored.pop("min_score", 0)
        found = iida_cache.load(folder, cache=stored.pop("cache"), min_score=least)(stored["text"]).to_dict()
        for result in (stored, found):
            result["scores"] = [each.pop("score") for one in result["predicates"] for each in one["arguments"]]
        assert found.pop("scores") == pytest.approx(stored.pop("scores"), abs=tolerance)
        assert as_stored(found, stored) == stored


def as_stored(found, stored):
    """A result without the keys that later releases have added."""
    if isinstance(found, dict):
        return {key: as_stored(found[key], value) for key, value in stored.items() if key in found}
    if isinstance(found, list) and len(found) == len(stored):
        return [*map(as_stored, found, stored)]
    return found
