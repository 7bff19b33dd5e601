"""Which encoding some bytes are in. chardet decides, among those that Japanese is saved in."""

import codecs

from iida_cache.errors import UsageError

_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
_JAPANESE = ["cp932", "euc-jp", "iso-2022-jp", "iso2022_jp_ext"]
# What people mean by these names: files from Windows hold ① and half-width kana, which the strict codecs lack.
_SUPERSETS = {"shift_jis": "cp932", "iso2022_jp": "iso2022_jp_ext"}


def detect_encoding(sample: bytes, min_confidence: float = 0.05) -> str | None:
    """The name of a codec, or None if chardet cannot tell. Where nothing fits it says UTF-8, and decoding then fails.

    Chinese, Korean and CP932's half-width kana are all valid EUC-JP, so that answer needs `min_confidence`.
    """
    import chardet

    found = chardet.detect(
        sample, include_encodings=_UNICODE + _JAPANESE, no_match_encoding="utf-8", compat_names=False
    )
    return None if found["encoding"] == "euc_jis_2004" and found["confidence"] < min_confidence else found["encoding"]


def codec_name(encoding: str) -> str:
    """The codec for a name that the user gave."""
    try:
        name = codecs.lookup(encoding.lower().replace("windows-31j", "cp932")).name
        b"    ".decode(name, "replace")  # base64 and the like are codecs too
    except (LookupError, ValueError):
        raise UsageError(f"unknown encoding {encoding!r}; choose utf-8, utf-16, cp932, euc-jp or the like") from None
    return _SUPERSETS.get(name, name)
