"""Live input gives what the whole document gives, a piece at a time."""

import pickle

import pytest

from iida_cache import Resolver, UsageError
from iida_cache.resolvers.model import Model
from tests.resolvers.test_discourse import story

LINES = [
    *story(3, 60).split("\n"),
    "「私は帰るよ。",
    "傘を忘れたから。」",
    "",
    "と花子は言った。彼女は駅で泣いた。",
]
TURNS = [
    ("鈴木", "私は傘を買いました。"),
    ("佐藤", "どこで買いましたか。"),
    ("鈴木", "駅です。あなたにあげます。"),
] * 12


class Topics:
    """Like the guide's policy, it compares the bunsetsu that it has kept with the answers."""

    def __init__(self):
        self.kept = []

    def start(self):
        return Topics()

    def candidates(self, sentence):
        return self.kept

    def update(self, sentence, answers):
        new = [each for each in sentence.candidates if "は" in each.particles]
        self.kept = ([each for each in self.kept if each in answers] + new)[-3:] or self.kept


def slots(*analyses):
    return [
        (predicate.span, predicate.negated, each.case, each.span or each.referent, each.speaker, each.score)
        for analysis in analyses
        for predicate in analysis.predicates
        for each in predicate.arguments
    ]


def links(*analyses):
    mentions = (each for analysis in analyses for entity in analysis.entities for each in entity.mentions)
    return {(each.span, each.text, each.score) for each in mentions if each.score}


@pytest.mark.parametrize("cache", [None, "dynamic:3,zar=own", "sentences:2", "all", pytest.param(Topics(), id="own")])
def test_a_stream_of_lines_equals_the_document(kind, cache):
    resolver = Resolver(Model.open(kind), cache)
    stream, whole = resolver.stream(), resolver("\n".join(LINES))
    pieces = [stream.add(line) for line in LINES]
    assert slots(*pieces) == slots(whole) != []
    assert links(*pieces) == links(whole) != set()
    assert [span for piece in pieces for span in piece.sentences] == whole.sentences
    assert "\n".join(piece.restored(min_score=0.3) for piece in pieces) == whole.restored(min_score=0.3)


def test_speakers_are_carried(resolve):
    stream, whole = resolve.stream(), resolve(TURNS)
    pieces = [stream.add(text, speaker) for speaker, text in TURNS]
    assert slots(*pieces[1:]) == slots(whole)[len(slots(pieces[0])) :]  # at first, nobody is known to listen
    assert [turn for piece in pieces for turn in piece.turns] == whole.turns


def test_a_label_holds_until_a_blank_line(resolve):
    stream = resolve.stream()
    pieces = [stream.add(line) for line in ("田中: 傘を買った。", "すぐ忘れた。", "", "雨が降った。")]
    assert [[turn.speaker for turn in piece.turns] for piece in pieces] == [["田中"], ["田中"], [], []]


def test_offsets_count_from_the_start_of_the_stream(resolver):
    stream = resolver.stream()
    stream.add("花子は駅前で傘を買った。")
    piece = stream.add("電車の中に忘れてしまった。")
    assert (piece.id, piece.text, piece.offset, piece.sentences) == ("2", "電車の中に忘れてしまった。", 13, [(13, 26)])
    assert [(zero.text, zero.span, zero.predicate.sentence) for zero in piece.zeros] == [
        ("花子", (0, 2), 0),
        ("傘", (6, 7), 0),
    ]
    assert piece.to_dict()["offset"] == 13
    assert piece.restored_sentences(min_score=0) == ["[花子は][傘を]電車の中に忘れてしまった。"]
    assert [sentence.text for sentence in piece.document.sentences] == [piece.text]
    assert pickle.loads(pickle.dumps(piece)).restored(min_score=0) == piece.restored(min_score=0)


def test_an_entity_keeps_its_id_and_name(resolve):
    stream = resolve.stream()
    pieces = [stream.add(line) for line in ("雨が降った。", "東和電機が来た。", "東和電機は帰った。")]
    first, second = (piece.predicates[0].arguments[0].entity for piece in pieces[1:])
    assert (first.id, first.name) == (second.id, second.name) == (1, "東和電機")


def test_little_is_kept(resolve):
    stream, sizes = resolve.stream(), []
    for number in range(300):
        sizes.append(len(pickle.dumps(stream.add(f"{TURNS[number % 3][1]}", TURNS[number % 3][0]))))
    assert max(sizes[200:]) < 1.2 * max(sizes[50:100])


def test_a_piece_must_be_text(resolve):
    with pytest.raises(UsageError, match="strings"):
        resolve.stream().add(["猫が来た。"])
