"""Character encoding detection with chardet, limited to the encodings that are used for Japanese."""

import codecs

from iida_cache.errors import UsageError

_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
_JAPANESE = ["cp932", "euc-jp", "iso-2022-jp", "iso2022_jp_ext"]
# Read these as their supersets: files from Windows contain ① and half-width kana, which the strict codecs lack.
_SUPERSETS = {"shift_jis": "cp932", "iso2022_jp": "iso2022_jp_ext"}


def detect_encoding(sample: bytes, min_confidence: float = 0.05) -> str | None:
    """Return a codec name, or None if chardet cannot tell. If nothing fits, it returns UTF-8 and decoding fails.

    Chinese, Korean and CP932's half-width kana are all valid EUC-JP, so EUC-JP must reach `min_confidence`.
    """
    import chardet

    found = chardet.detect(
        sample, include_encodings=_UNICODE + _JAPANESE, no_match_encoding="utf-8", compat_names=False
    )
    return None if found["encoding"] == "euc_jis_2004" and found["confidence"] < min_confidence else found["encoding"]


def codec_name(encoding: str) -> str:
    """Return the Python codec for an encoding name that the user gave."""
    try:
        name = codecs.lookup(encoding.lower().replace("windows-31j", "cp932")).name
        b"    ".decode(name, "replace")  # rejects codecs that are not text encodings, such as base64
    except (LookupError, ValueError):
        raise UsageError(f"unknown encoding {encoding!r}; choose utf-8, utf-16, cp932, euc-jp or the like") from None
    return _SUPERSETS.get(name, name)
