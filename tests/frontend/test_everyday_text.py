"""The shipped front end on what stories, mail and chat are full of, and edited prose is not."""

import pytest


def lemmas(analysis):
    return [predicate.lemma for predicate in analysis.predicates]


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("東和電機が新型機を発表。", "発表する"),
        ("この色がいい。", "いい"),
        ("天気いいね。", "いい"),
        ("時間がない。", "ない"),
        ("天気が良かった。", "良い"),
        ("待て。", "待つ"),
        ("調査にご協力いただき、感謝します。", "協力する"),
        ("家族とおいしくいただきました。", "いただく"),
        ("先生がお泊りになる。", "泊る"),
    ],
)
def test_a_predicate_is_found(resolve, text, lemma):
    assert lemma in lemmas(resolve(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("水族館で魚を見た。", ["見る"]),
        ("母と一緒に帰った。", ["帰る"]),
        ("最後の電車に乗った。", ["乗る"]),
        ("彼は学生のようだ。", ["学生だ"]),
        ("ある男が来た。", ["来る"]),
        ("清水寺（きよみずでら）を訪れた。", ["訪れる"]),
    ],
)
def test_no_predicate_is_made_up(resolve, text, expected):
    assert lemmas(resolve(text)) == expected


@pytest.mark.parametrize(
    "parted",
    [
        "財布|落とした。",
        "料理|いいですね。",
        "今朝|部長に|会った。",
        "明日|また|来ます。",
        "遠くから|来てくださり、|感謝します。",
        "先生が|お泊りになる。",
        "新型蓄電池|「パワーセルX」を|発表した。",
    ],
)
def test_bunsetsu(resolve, parted):
    (sentence,) = resolve(parted.replace("|", "")).document.sentences
    assert "|".join(each.text for each in sentence.bunsetsu) == parted
