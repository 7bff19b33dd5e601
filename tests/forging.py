import json
import zlib


def forge(folder, pattern, data):
    """Replaces one file of a model folder, and makes its checksum match."""
    (path,) = folder.glob(pattern)
    path.write_bytes(data)
    about = json.loads((folder / "model.json").read_bytes())
    about["checksums"][path.name.removesuffix(".npz")] = zlib.crc32(data)
    (folder / "model.json").write_text(json.dumps(about))
