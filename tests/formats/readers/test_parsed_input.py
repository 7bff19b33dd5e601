"""--from cabocha, ntc and knp."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iida_cache import InputError
from iida_cache.api.resolver import resolve_batch
from iida_cache.formats.input_file import InputFile
from iida_cache.formats.readers import knp as knp_text
from iida_cache.formats.readers import lattice
from iida_cache.formats.records import Record
from iida_cache.frontend.source import Source
from tests.support import assert_well_formed
from tests.test_properties import PIECES, seeded

LAYOUTS = {
    "cabocha": "{0}\t名詞,一般,*,*,*,*,*",
    "with entities": "{0}\t名詞,一般,*,*,*,*,*\tO",
    "syncha": '{0}\t名詞,一般,*,*,,,*,,,,\tO\tid="1"',
    "cabocha 0.5": "{0}\tヨミ\t{0}\t名詞-一般\t\t\tO",
    "ntc ipa": "{0}\tヨミ\t{0}\t名詞-一般\t_\t_\tO\t_",
    "ntc knp": "{0} よみ * 名詞 普通名詞 * * _",
}
WORDS = [*PIECES.split(), "*", "#", "+", "EOT", "https://a.jp", "・"]
READERS = [lattice.read_cabocha, lattice.read_ntc, knp_text.read]
STORY = [[(["花子", "は"], 2), (["傘", "を"], 2), (["買っ", "た", "。", "でも"], -1)], [(["忘れ", "た"], -1)]]


def as_lattice(sentences, layout=LAYOUTS["cabocha"]):
    lines = []
    for sentence in sentences:
        for number, (words, head) in enumerate(sentence):
            lines += [f"* {number} {head}D 0/1 -0.5", *map(layout.format, words)]
        lines.append("EOS")
    return "\n".join(lines) + "\n"


def as_knp(sentences, headers=None):
    lines = []
    for number, sentence in enumerate(sentences):
        lines.append(headers[number] if headers else f"# S-ID:{number}")
        for words, head in sentence:
            lines += [f"* {head}D <文頭>", f"+ {head}D", *(f"{w} {w} {w} 名詞 6 * 0 * 0 * 0 NIL" for w in words)]
        lines.append("EOS")
    return "\n".join(lines) + "\n"


def read(reader, text):
    return list(reader(InputFile.of(text.encode(), "a")))


def sentences_of(record):
    return [record.text[start:end] for start, end in record.source.sentences]


def arcs(model, *sentence):
    (record,) = read(lattice.read_cabocha, as_lattice([sentence]))
    (document,) = model.frontend([record.source]).documents()
    return {each.text: each.head and each.head.text for each in document.sentences[0].bunsetsu}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("reader", READERS[:2])
def test_every_layout_gives_the_files_sentences(reader, layout):
    (record,) = read(reader, "# S-ID:1\n" + as_lattice(STORY, LAYOUTS[layout]))
    assert sentences_of(record) == ["花子は傘を買った。でも", "忘れた"]
    assert (record.source.trees is None) == (reader is lattice.read_ntc)


@pytest.mark.parametrize("name", ["a.cabocha", "a.ntc", "a.knp"])
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("euc_jp", "\r\n")])
def test_the_command_line(cli, name, encoding, newline):
    Path(name).write_text((as_knp if name == "a.knp" else as_lattice)(STORY), encoding, newline=newline)
    found = json.loads(cli("resolve", name, "--to", "jsonl").out)
    assert (found["id"], found["sentences"]) == (name, [[0, 11], [12, 15]])
    assert [each["sentence"] for each in found["predicates"]] == [0, 1]


def test_the_files_bunsetsu_and_heads_are_kept_even_when_odd(default_model):
    found = arcs(default_model, (["隣", "の"], 2), (["家", "の", "猫", "が"], 2), (["来", "た"], -1))
    assert found == {"隣の": "来た", "家の猫が": "来た", "来た": None}


def test_a_compound_particle_is_parted_as_our_models_expect(default_model):
    found = arcs(default_model, (["古い"], 1), (["本", "について"], 2), (["話す"], -1))
    assert found == {"古い": "本に", "本に": "ついて", "ついて": "話す", "話す": None}


def test_a_parenthetical_is_still_set_aside(default_model):
    found = arcs(default_model, (["白い"], 1), (["猫", "（", "雌", "、"], 2), (["三歳", "）", "が"], 3), (["来た"], -1))
    host = "猫（雌、三歳）が"
    assert found == {"白い": host, host: "来た", "来た": None, "雌、": "三歳", "三歳": None}


def test_named_entities_reach_the_tokens_of_their_own_document(default_model):
    (record,) = read(lattice.read_cabocha, as_lattice([[(["猫"], -1)]], "{0}\t名詞,一般\tB-ORGANIZATION"))
    assert default_model.frontend([Source("猫"), record.source]).tokens.entity.tolist() == [0, 2]


def test_a_parsed_document_leaves_the_others_of_its_batch_alone(default_model):
    (record,), text = read(lattice.read_cabocha, as_lattice(STORY)), Source("隣の家の猫（三歳）が本について話した。")
    alone, mixed = default_model.frontend([text]), default_model.frontend([text, record.source])
    assert mixed.head[: len(alone.head)].tolist() == alone.head.tolist()


def test_eot_parts_documents_and_a_bad_one_loses_only_itself():
    good = as_lattice(STORY) + "EOT\n"
    first, bad, third = read(lattice.read_cabocha, good + good.replace("* 1", "* 5") + good)
    assert (first.id, third.id, first.text) == ("a", "a#3", third.text)
    assert str(bad).startswith("a:21: bunsetsu 1 is due here")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("猫\t名詞,一般\nEOS\n", "a:1: a sentence starts with a bunsetsu"),
        ("猫が-D\n  来た\nEOS\n", "run cabocha with -f1"),
        ("* 0 -1D\n猫\t名詞\n", "a:1: the last sentence has no EOS"),
        ("* 0 -1D\n猫\t名詞\nEOT\n", "a:1: this sentence has no EOS before EOT"),
        ("* 0 -1D\n猫\nEOS\n", "a:2: a word, a TAB and its tags"),
        ("* 0 1D\n* 1 -1D\n猫\t名詞\nEOS\n", "a:1: this bunsetsu has no words"),
        ("* 0 3D\n猫\t名詞\nEOS\n", "a:1: this bunsetsu depends on number 3"),
    ],
)
def test_a_bad_lattice(text, cause):
    (error,) = read(lattice.read_cabocha, text)
    assert cause in str(error)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (as_lattice(STORY), "a:2: .* try --from cabocha"),
        (as_knp(STORY).removesuffix("EOS\n"), "a:17: the last sentence has no EOS"),
        (as_knp(STORY).replace("EOS\n", "", 1), "a:16: the sentence before this one has no EOS"),
        ("# S-ID:1\n猫が──┐\n来た\nEOS\n", "run knp with -tab"),
    ],
    ids=range(4),
)
def test_a_bad_knp_file(text, cause):
    with pytest.raises(InputError, match=cause):
        read(knp_text.read, text)


def test_knps_parentheticals_go_back():
    aside = "# S-ID:1-0{} 括弧始:（ 括弧終:） 括弧位置:{}"
    sentences = [[(["猫", "と", "犬"], -1)], [(["雌"], -1)], [(["雄"], -1)], [(["次"], -1)]]
    text = as_knp(sentences, ["# S-ID:1-01 括弧削除", aside.format(2, 1), aside.format(3, 6), "# S-ID:2"])
    assert sentences_of(*read(knp_text.read, text)) == ["猫（雌）と犬（雄）", "次"]


def test_jumans_output_is_read_too():
    word = "かく かく {} 動詞 2 * 0 子音動詞カ行 2 基本形 2 NIL\n"
    assert sentences_of(*read(knp_text.read, word.format("書く") + "@ " + word.format("描く") + "EOS\n")) == ["かく"]


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("text", ["", "\n \n", "EOS\n"])
def test_a_file_without_words_gives_nothing(reader, text):
    assert read(reader, text) == []


@st.composite
def trees(draw):
    """Any heads at all: backward, crossing, or several roots."""
    chunks = draw(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=3), max_size=6))
    return [(words, draw(st.integers(-1, len(chunks) - 1))) for words in chunks]


@seeded(50)
@given(st.lists(trees(), max_size=3), st.sampled_from([*LAYOUTS.values()]))
def test_any_trees_are_read_back_and_resolved(resolve, default_model, sentences, layout):
    texts = ["".join(word for words, _ in sentence for word in words) for sentence in sentences]
    files = [as_lattice(sentences, layout)] * 2 + [as_knp(sentences)]
    for reader, file in zip(READERS, files, strict=True):
        records = read(reader, file)
        assert [*map(sentences_of, records)] == [texts] * any(texts)
        for record in records:
            parse = default_model.frontend([record.source])
            assert all(head == -1 or head > row for row, head in enumerate(parse.head))
            assert_well_formed(*resolve_batch(resolve, [record.source]), record.text)


@seeded(150)
@given(
    st.sampled_from(READERS),
    st.lists(st.tuples(st.integers(0, 300), st.integers(0, 9), st.text("*#\t\n 1-D", max_size=3))),
)
def test_a_damaged_file_gives_records_or_errors(reader, edits):
    text = (as_knp if reader is knp_text.read else as_lattice)(STORY)
    for start, length, new in edits[:3]:
        text = text[:start] + new + text[start + length :]
    with suppress(InputError):
        for item in read(reader, text):
            assert isinstance(item, InputError) or (isinstance(item, Record) and item.source.text == item.text)
