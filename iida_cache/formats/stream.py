"""Opens a stream of bytes as text, whatever its compression and encoding."""

import codecs
import io
import re
from collections.abc import Callable
from importlib import import_module
from typing import Any, BinaryIO, TextIO

from iida_cache.encoding import codec_name, detect_encoding
from iida_cache.errors import InputError

COMPRESSIONS = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}  # file extension -> module
SAMPLE = 1 << 16  # bytes read from the start of a file to detect its type and encoding
DAMAGED = "\udc80"  # replaces undecodable bytes; no decoder produces a lone surrogate

_SIGNATURES = {rb"\x1f\x8b\x08": "gzip", rb"\xfd7zXZ\x00": "lzma", rb"BZh[1-9](1AY&SY|\x17rE8P)": "bz2"}
_NOT_TEXT = {
    rb"PK\x03\x04": "a zip archive or an Office file; unpack it, or save it as CSV or text",
    rb"\xd0\xcf\x11\xe0\xa1\xb1": "an Office file; save it as CSV or text",
    rb"%PDF-\d": "a PDF; extract its text first",
    rb"\{\\rtf1": "rich text; save it as plain text",
    rb"\x28\xb5\x2f\xfd": "compressed with zstd; pipe it through zstdcat",
    rb"(?s).{257}ustar[ \x00]": "a tar archive; unpack it and give the folder",
}
BY_MARK = ("utf-8-sig", "utf-16", "utf-32")  # what chardet calls a file that has a byte order mark

codecs.register_error("iida_cache", lambda error: (DAMAGED, error.end))


def decompress(stream: BinaryIO, is_enough: Callable[[bytes], bool] | None = None) -> tuple[bytes, BinaryIO]:
    """Return the first bytes of the decompressed data, and a stream of all of it.

    Compression is detected from the content, so standard input can be compressed too. `is_enough` may end the
    sample early, for a pipe that must not be waited for.
    """
    sample, stream = _sampled(stream, is_enough)
    for signature, module in _SIGNATURES.items():
        if re.match(signature, sample):
            return _sampled(import_module(module).open(stream))
    return sample, stream


def open_text(
    stream: BinaryIO, encoding: str | None = None, is_enough: Callable[[bytes], bool] | None = None
) -> TextIO:
    """Open as text, keeping line ends. A byte order mark overrides `encoding`, so a folder can mix encodings."""
    sample, stream = decompress(stream, is_enough)
    for signature, what in _NOT_TEXT.items():
        if re.match(signature, sample):
            raise InputError(f"this is {what}")
    detected = detect_encoding(sample)
    if encoding and detected not in BY_MARK:
        return io.TextIOWrapper(stream, codec_name(encoding), "iida_cache", newline="")
    if not detected:
        raise InputError("cannot tell its encoding; if it is text, name that with --encoding, such as cp932")
    # JIS X 0213 has other kanji where Windows puts 髙 and the like. Plain EUC-JP rejects these, avoiding a misreading.
    return io.TextIOWrapper(stream, detected.replace("euc_jis_2004", "euc_jp"), "iida_cache", newline="")


def _sampled(stream: Any, is_enough: Callable[[bytes], bool] | None = None) -> tuple[bytes, Any]:
    """Read a sample without consuming it. A short stream is not read again: a terminal would need a second Ctrl-D."""
    sample = b""
    while (ended := len(sample) < SAMPLE) and (more := stream.read1(SAMPLE - len(sample))):
        sample += more
        if is_enough and is_enough(sample):
            ended = False
            break
    return sample, io.BufferedReader(_Rewound(sample, io.BytesIO() if ended else stream))


class _Rewound(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, sample: bytes, rest: Any) -> None:
        self._sample, self._rest = io.BytesIO(sample), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._sample.read(len(buffer)) or self._rest.read1(len(buffer))
        buffer[: len(data)] = data
        return len(data)
