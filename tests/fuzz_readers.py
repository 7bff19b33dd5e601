"""Fuzz the readers, guided by coverage: python -m tests.fuzz_readers [READER...] [--seconds 600]

Needs `pip install atheris`. A traceback or a hang stops it, and the input is saved in the current folder.
"""

import argparse
import gzip
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

_LATTICE = "* 0 1D 0/1 0.5\n猫\t名詞,一般,*,*,*,*,猫\tB-PERSON\nが\t助詞\tO\n* 1 -1D 0/0 0.0\n鳴く\t動詞,自立\tO\nEOS\n"
_KNP = "* -1D\n+ -1D <用言>\n鳴く なく 鳴く 動詞 2 * 0 子音動詞カ行 2 基本形 2 NIL\nEOS\n"
SEEDS = {
    "text": "お知らせ\r\n> ・花子は駅前で傘を\n>  買った。\n\n　ﾃﾞｰﾀ and text\n",
    "jsonl": '{"id": 1, "text": "猫が来た。", "a": [{"b": null}]}\n{"text": "\\u732b"}\n',
    "csv": 'sep=;\n題\n\nid;text;a\n1;"猫が\n""来た""。";\n2;寝た。;b\n',
    "tsv": 'id\ttext\n1\t"猫が来た。\n2\t"寝た。"\n',
    "markdown": "---\na: b\n---\n> - **猫**が[家](a)に\n>   `b c`<br>来た。\n\n|a|b|\n|-|-|\n|寝た&amp;|\\||\n",
    "html": '<style>p{}</style><p a="b"><ruby>猫<rt>ねこ</ruby>が\n<code>a b</code>&amp;来た。<!-- a -->',
    "aozora": "｜猫《ねこ》が※［＃「目＋匡」、第3水準1-88-81］を見た［＃「見た」に傍点］。\n\n底本：「猫」\n",
    "srt": "1\n00:00:01,000 --> 00:00:02,000\n{\\a}<i>猫が\n来た\n\n2\n00:00:03,000 --> 00:00:04,000\n（母）寝た\n",
    "vtt": "WEBVTT\n\na\n00:01.000 --> 00:02.000\n<v 母>猫が<00:01.500><c>来た</c>\n<v 父>寝た\n\nNOTE a\n",
    "ass": "[Script Info]\n[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,D,母,0,0,0,,{\\i1}猫が\\N来た\\h\n",
    "knp": f"# S-ID:a-1-01\n{_KNP}# S-ID:a-1-02 括弧始:（ 括弧終:） 括弧位置:1\n{_KNP}",
    "cabocha": f"{_LATTICE}{_LATTICE}EOT\n{_LATTICE}",
    "ntc": '# S-ID:1-001\n* 0 1D\n猫 ねこ * 名詞 普通名詞 * * id="1"\n* 1 -1D\n鳴く なく * 動詞 * * 基本形 _\nEOS\n',
}
_OPTIONS = [
    {},
    {"form": None},
    {"lines": True},
    {"unwrap": True},
    {"column": "2"},
    {"header": False},
    {"column": "1", "header": False, "separator": " "},
    *({"encoding": name} for name in ("utf-16", "euc-jp", "iso-2022-jp")),
]
_SAVED = [None, "utf-16", "utf-16-be", "cp932", "euc_jp", "iso2022_jp_ext"]


@cache
def _resolver():
    import iida_cache

    return iida_cache.load()


def check(form, data):
    """The first three bytes choose the options, the encoding and the compression; the rest is the file."""
    from iida_cache import InputError
    from iida_cache.api.resolver import resolve_batch
    from iida_cache.formats.input_file import InputFile, ReadOptions
    from iida_cache.formats.reading import Failures, read

    option, saved, packed = data[:3].ljust(3, b"\0")
    data = data[3:]
    if encoding := _SAVED[saved % len(_SAVED)]:
        data = data.decode(errors="replace").encode(encoding, "replace")
    if packed > 200:
        data = gzip.compress(data)[: None if packed % 2 else -9]
    errors = []
    reading = ReadOptions(**{"form": form, **_OPTIONS[option % len(_OPTIONS)]})
    for record in read(InputFile.of(data, "a", reading), Failures(errors.append)):
        assert isinstance(record.text, str)
        if record.source:  # sentences and trees from a file must not break the stages after the reader
            assert resolve_batch(_resolver(), [record.source])[0].text == record.text
    assert all(isinstance(error, InputError) and str(error).startswith("a:") for error in errors)


def fuzz(form, seconds, folder):
    import atheris

    import iida_cache  # noqa: F401 - before the instrumenting, which should cover the formats alone

    with atheris.instrument_imports(include=["iida_cache.formats"], enable_loader_override=False):
        from iida_cache.formats import reading, registry, unwrap  # noqa: F401

        registry.reader(form)
    limits = [f"-max_total_time={seconds}", "-timeout=20", "-max_len=4096", "-verbosity=0", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], folder, *limits], lambda data: check(form, data))
    atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("readers", nargs="*", metavar="READER", default=[*SEEDS], help=", ".join(SEEDS))
    parser.add_argument("--seconds", type=int, default=600, help="for each reader")
    parser.add_argument("--corpus", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.corpus:
        fuzz(options.readers[0], options.seconds, options.corpus)
    for form in options.readers:  # a process for each, since the fuzzer ends the one that it runs in
        print(f"== {form}", flush=True)
        with TemporaryDirectory() as folder:
            for number in range(len(_OPTIONS)):
                Path(folder, str(number)).write_bytes(bytes([number, 0, 0]) + SEEDS[form].encode())
            command = [sys.executable, "-m", __spec__.name, form, f"--seconds={options.seconds}", "--corpus", folder]
            if status := subprocess.run(command).returncode:
                sys.exit(status)


if __name__ == "__main__":
    main()
