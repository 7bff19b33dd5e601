import pickle

from tests.support import Parsed


def document():
    return Parsed("雨だ。", "山田さんには>見えた 虹が 見えた。{ガ:虹}").parse.documents()[0]


def test_sentences():
    sentences = document().sentences
    assert [(each.index, each.text, each.span) for each in sentences] == [
        (0, "雨だ。", (0, 3)),
        (1, "山田さんには虹が見えた。", (4, 16)),
    ]
    assert [each.text for each in sentences[1].candidates] == ["山田さんには", "虹が"]


def test_bunsetsu():
    sentence = document().sentences[1]
    first, _, last = sentence.bunsetsu
    assert (first.span, first.noun_phrase, first.particles) == ((4, 10), "山田さん", ["に", "は"])
    assert (first.head, last.head, first.sentence) == (last, None, sentence)
    assert repr(first) == "Bunsetsu('山田さんには')"


def test_tokens():
    first, _, last = document().sentences[1].bunsetsu
    assert first.tokens[0].pos == "名詞-固有名詞-人名-姓"
    verb = last.tokens[0]
    assert (verb.text, verb.lemma, verb.span, verb.pos) == ("見え", "見える", (12, 14), "動詞-自立")


def test_views_of_one_thing_are_equal_and_hashable():
    one = document()
    assert len({*one.sentences[1].bunsetsu, *one.sentences[1].candidates}) == 3
    assert one.sentences[0] != document().sentences[0]


def outline(document):
    return [
        (sentence.index, each.text, each.noun_phrase, each.head and each.head.span, [one.pos for one in each.tokens])
        for sentence in document.sentences
        for each in sentence.bunsetsu
    ]


def test_a_pickled_document_takes_only_its_own_text_along(resolve):
    _, analysis, _ = resolve.pipe(["秘密の話だ。", "猫（三歳）が魚を食べた。\nすぐに寝た。", "別の話だ。"], trace=True)
    data = pickle.dumps(analysis)
    copy = pickle.loads(data)
    assert "秘密".encode() not in data
    assert (copy, outline(copy.document)) == (analysis, outline(analysis.document))
    assert [[each.text for each in cached] for cached in copy.trace] == [[], ["猫（三歳）が", "魚を", "三歳"]]
    assert copy.trace[1][0] in copy.document.sentences[0].bunsetsu
