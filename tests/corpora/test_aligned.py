import numpy as np

from iida_cache.corpora.aligned import EMPTY, OPTIONAL, AlignedGold, gold_parse, own_parse
from iida_cache.resolvers.fillers import AUTHOR, DEP, EXOPHORA, INTER, NONE, READER
from tests.support import Parsed, gold

STORY = "花子が>買った 傘を 買った。{ガ:花子,ヲ:傘}", "失くした。{ガ:花子,ヲ:傘,ニ:不特定:物}", "悲しい。{ガ:著者}"


def test_the_gold_parse_keeps_even_an_unlikely_parse():
    parsed = Parsed("予算 案を。>出す 彼が今日 出す{ガ:彼}")
    assert parsed.texts == ["予算", "案を。", "彼が今日", "出す"]
    assert (parsed.parse.head.tolist(), parsed.parse.predicates.chunk.tolist()) == ([1, 3, 3, -1], [3])


def test_types():
    aligned = Parsed(*STORY).aligned
    assert aligned.type.tolist() == [[DEP, DEP, EMPTY], [INTER, INTER, OPTIONAL], [EXOPHORA, EMPTY, EMPTY]]
    assert aligned.zeros == 3


def test_what_each_slot_accepts():
    parsed = Parsed(*STORY)

    def cases(predicate, filler):
        return parsed.aligned.accepts(np.array([parsed.predicate(predicate)]), np.array([filler]))[0].tolist()

    assert cases("失くした", parsed.row("花子")) == [True, False, False]
    assert cases("失くした", parsed.row("傘")) == [False, True, False]
    assert cases("失くした", NONE) == [False, False, True]
    assert cases("悲しい", AUTHOR) == [True, False, False]
    assert cases("悲しい", READER) == [False, False, False]


def test_gold_antecedents_are_those_of_zeros():
    assert [*map(Parsed(*STORY).aligned.antecedents, range(3))] == [[], [0, 1], []]


def test_documents_of_a_batch_keep_their_own_labels():
    golds = [gold(*STORY)] * 2
    aligned = AlignedGold(gold_parse(golds), golds)
    assert aligned.parse.head.tolist() == [2, 2, -1, -1, -1, 7, 7, -1, -1, -1]
    assert aligned.antecedents(4) == [5, 6]
    assert aligned.right(np.array([4, 4]), np.array([0, 5]))[:, 0].tolist() == [False, True]


def test_labels_reach_our_own_parse_by_offset(default_model):
    golds = [gold("予算 案が 通った。{ガ:案}", "公表した。{ヲ:案}")]
    aligned = AlignedGold(own_parse(golds, default_model.frontend), golds)
    assert aligned.parse.documents()[0].sentences[0].bunsetsu[0].text == "予算案が"
    assert (aligned.type[:, :2].tolist(), aligned.antecedents(1)) == ([[DEP, EMPTY], [EMPTY, INTER]], [0])


def test_our_own_parse_can_be_given_the_gold_predicates(default_model):
    documents = [gold("猫が 来た。", "寝た。{ガ:猫}")]
    assert len(own_parse(documents, default_model.frontend).predicates) == 2
    assert len(own_parse(documents, default_model.frontend, gold_predicates=True).predicates) == 1
