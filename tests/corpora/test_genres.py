"""Reading and packing `genres`, on passages of our own."""

import json
import lzma
import re
from collections import Counter
from pathlib import Path

import pack_genres
import pytest

from iida_cache.arguments import ArgumentType, Case, Referent
from iida_cache.corpora import recipes
from iida_cache.corpora.corpus import open_corpus
from iida_cache.corpora.genres import Passage, author_of, genre_of, gold_of
from iida_cache.errors import CorpusError

DIALOGUE: Passage = {
    "id": "meeting/1",
    "genre": "meeting",
    "split": "train",
    "text": "食べた？\n食べた。\n私も行く。",
    "speakers": ["X", "Y", "X"],
    "phrases": [[0, 4, 0, -1], [5, 9, 1, -1], [10, 12, 2, 3], [12, 15, 2, -1]],
    "predicates": [
        {"head": [0, 2], "arguments": [{"case": "NOM", "speaker": "Y"}]},
        {"head": [5, 7], "arguments": [{"case": "NOM", "speaker": "Y"}, {"case": "DAT", "speaker": "X"}]},
        {"head": [12, 14], "arguments": [{"case": "NOM", "head": [10, 11]}]},
    ],
    "entities": [{"heads": [[10, 11]], "speaker": "X"}],
}
STORY: Passage = {
    "id": "fiction/1",
    "genre": "fiction",
    "split": "dev",
    "text": "花子が来た。\n彼女は座った。\n花子の番だ。\n歌った。",
    "phrases": [
        [0, 3, 0, 1],
        [3, 6, 0, -1],
        [7, 10, 1, 3],
        [10, 14, 1, -1],
        [15, 18, 2, 5],
        [18, 21, 2, -1],
        [22, 26, 3, -1],
    ],
    "predicates": [
        {"head": [18, 19], "arguments": []},
        {"head": [22, 24], "arguments": [{"case": "NOM", "head": [7, 9]}, {"case": "DAT", "referent": "general"}]},
    ],
    "entities": [{"heads": [[0, 2], [7, 9]]}],
}
SOURCE = "一\n花子が来た。彼女は座った。\n　これは飛ばす。\n花子の番だ。歌った。続きがある。"


@pytest.fixture
def file(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    monkeypatch.setenv("IIDA_CACHE_DATA", str(tmp_path))
    file = tmp_path / "genres.jsonl.xz"
    file.write_bytes(lzma.compress(f"{json.dumps(DIALOGUE)}\n{json.dumps(STORY)}\n".encode()))
    return file


def test_a_speaker_is_the_author_of_their_own_lines_and_the_reader_of_the_others() -> None:
    gold = gold_of(DIALOGUE)
    assert [(turn.speaker, turn.span) for turn in gold.turns] == [("X", (0, 4)), ("Y", (5, 9)), ("X", (10, 15))]
    assert [slot.referents for slot in gold.slots] == [{Referent.READER}, {Referent.AUTHOR}] * 2
    assert gold.slots[0].type is ArgumentType.EXOPHORA


def test_a_word_for_a_speaker_is_a_right_answer_too() -> None:
    assert [slot.phrases for slot in gold_of(DIALOGUE).slots] == [set(), set(), {2}, {2}]


def test_every_mention_and_plain_repeat_is_right() -> None:
    gold = gold_of(STORY)
    assert gold.entities == [{0, 2}]
    subject, hearer = gold.slots
    assert (subject.case, subject.phrases, subject.referents) == (Case.NOM, {0, 2, 4}, set())
    assert (hearer.phrases, hearer.referents) == (set(), {Referent.GENERAL})
    assert gold.predicates == [6]
    assert gold.model_labelled


def test_a_split_or_one_genre_can_be_read(file: Path) -> None:
    assert [gold.id for gold in open_corpus("genres").read("train")] == ["meeting/1"]
    assert [gold.id for gold in open_corpus("genres:fiction").read()] == ["fiction/1"]
    with pytest.raises(CorpusError, match="the genres are"):
        open_corpus("genres:poems")


def test_a_damaged_or_missing_file_names_the_command(file: Path) -> None:
    for spoil in (lambda: file.write_bytes(b"not xz"), file.unlink):
        spoil()
        with pytest.raises(CorpusError, match="iida-cache download genres"):
            open_corpus("genres")


def test_a_packed_passage_comes_back_and_holds_no_public_text(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(recipes, "FILE", tmp_path / "recipes.jsonl.xz")
    pack_genres.pack([DIALOGUE, STORY], {"fiction": {"1": SOURCE}}, recipes.FILE)
    dialogue, story = recipes.read_recipes()
    assert json.dumps(story, ensure_ascii=False).isascii()
    assert [recipes.rebuild(dialogue, ""), recipes.rebuild(story, SOURCE)] == [DIALOGUE, STORY]
    assert recipes.rebuild(story, SOURCE.replace("花子", "花江")) is None
    assert recipes.rebuild(story, "") is None


def test_a_passage_that_its_source_lacks_is_not_packed(tmp_path: Path) -> None:
    with pytest.raises(SystemExit, match="cannot pack fiction/1"):
        pack_genres.pack([STORY], {"fiction": {"1": "別の話。"}}, tmp_path / "recipes.jsonl.xz")
    assert not [*tmp_path.iterdir()]


def test_the_package_holds_every_passage_and_no_public_text() -> None:
    splits: Counter[str] = Counter()
    for recipe in recipes.read_recipes():
        splits[recipe["split"]] += 1
        if genre_of(recipe["id"]) not in pack_genres.MODEL_WRITTEN:
            assert "text" not in recipe
            assert re.fullmatch(r"[\s!-~]*", json.dumps(recipe, ensure_ascii=False))
    assert splits == {"train": 4034, "dev": 311, "test": 305}


def test_the_stories_of_one_author_share_a_fold() -> None:
    authors = Counter(author_of(each["id"]) for each in recipes.read_recipes())
    assert {author.partition("/")[0] for author, passages in authors.items() if passages > 1} == {"fiction"}
    assert sum(author.startswith("fiction/") for author in authors) == 12
