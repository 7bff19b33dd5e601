"""Helpers for the tests of readers."""

from hypothesis import settings
from hypothesis import strategies as st

from iida_cache import InputError
from iida_cache.formats import reading
from iida_cache.formats.input_file import InputFile, ReadOptions

TEXT = "花子は駅前で傘を買った。\n電車の中に忘れてしまった。\n"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932", "euc_jp", "iso2022_jp"]
ENDS = ["\n", "\r\n", "\r"]

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)
# Pieces that every encoding has. 表, ソ and 能 end in a backslash in CP932, and ポ in a vertical bar.
_PIECES = ["猫が来た。", "表", "ソ", "能", "ポ", "データ", "、", "「", "」", "\u3000", " ", "a", "1", *'",;\t|\\', "\n"]
prose = st.lists(st.sampled_from(_PIECES), max_size=12).map(lambda pieces: "".join(["本を読んだ。", *pieces]))


def read(content, name="a.txt", **options):
    """The records of a file, and the complaints about it."""
    errors = []
    data = content if isinstance(content, bytes) else content.encode()
    records = [*reading.read(InputFile.of(data, name, ReadOptions(**options)), reading.Failures(errors.append))]
    assert all(isinstance(error, InputError) for error in errors)
    return records, [*map(str, errors)]


def texts(content, name="a.txt", **options):
    records, errors = read(content, name, **options)
    assert errors == []
    return [record.text for record in records]
