"""Coreference, and the entities and names that results get from it."""

import csv
import json
import pickle
from dataclasses import replace

import pytest
import rhoknp

from iida_cache import Resolver
from iida_cache.resolvers.coreference import Linker
from iida_cache.resolvers.model import Model
from tests.support import knp, stories

PRONOUN = "花子は駅で傘を買った。彼女は電車に乗った。"
FIRM = "東和電機は新型の電池を発表した。同社は来月から販売する。"


def chains(analysis):
    return {
        entity.name: [mention.text for mention in entity.mentions]
        for entity in analysis.entities
        if len(entity.mentions) > 1
    }


@pytest.mark.parametrize(
    ("text", "expected"), [(PRONOUN, {"花子": ["花子", "彼女"]}), (FIRM, {"東和電機": ["東和電機", "同社"]})]
)
def test_a_pronoun_joins_the_entity_of_its_name(resolver, text, expected):
    assert chains(resolver(text)) == expected


def test_a_name_is_found_again_long_after_it_left_the_cache(resolve):
    between = "".join(f"{number}番目の駅に電車が着いた。" for number in range(40))
    assert chains(resolve(f"山田太郎が来た。{between}山田太郎は帰った。"))["山田太郎"] == ["山田太郎"] * 2


def test_documents_of_one_batch_share_no_entity(resolve):
    assert [chains(each) for each in resolve.pipe(["山田太郎が来た。", "山田太郎は帰った。"])] == [{}, {}]


def test_every_argument_in_the_text_has_its_entity(resolver):
    analysis = resolver(PRONOUN + "雨が降ったと思います。")
    assert [entity.id for entity in analysis.entities] == [*range(len(analysis.entities))]
    for argument in (each for predicate in analysis.predicates for each in predicate.arguments):
        if argument.referent:
            assert argument.entity is None and "entity" not in argument.to_dict()
        else:
            assert argument.span in [mention.span for mention in argument.entity.mentions]
            assert analysis.entities[argument.to_dict()["entity"]] is argument.entity


def test_only_a_linked_mention_has_a_score(resolve):
    first, second = resolve(PRONOUN).to_dict()["entities"][0]["mentions"]
    assert first == {"text": "花子", "span": [0, 2], "head": [0, 2]}
    assert 0 < second["score"] <= 1


def test_entities_survive_a_pickle_and_several_jobs(resolve):
    whole = resolve(PRONOUN).to_dict()
    assert pickle.loads(pickle.dumps(resolve(PRONOUN))).to_dict() == whole
    assert next(resolve.pipe([PRONOUN], n_jobs=2)).to_dict() == whole


def test_a_model_without_coreference_links_by_spelling(default_model, tmp_path):
    replace(default_model, linker=Linker()).save(tmp_path / "old")
    assert not (tmp_path / "old" / "coreference.npz").exists()
    assert chains(Resolver(Model.open(tmp_path / "old"))(PRONOUN + "花子は寝た。")) == {"花子": ["花子", "花子"]}


def test_training_learns_coreference(cli, tmp_path):
    (corpus := tmp_path / "corpus").mkdir()
    for number, story in enumerate(stories()):
        person = story[0].split()[1].partition("は")[0]
        linked = f"彼は>寝た{{=:{person}}} 家で 寝た。{{ガ:彼}}"
        (corpus / f"{number}.knp").write_text(knp(*story[:2], linked, *story[2:]), encoding="utf-8")
    assert cli("train", str(corpus), "-o", str(tmp_path / "model")).status == 0
    resolve = Resolver(Model.open(tmp_path / "model"))
    assert chains(resolve("店で太郎は傘を買った。すぐに壊した。彼は家で寝た。")) == {"太郎": ["太郎", "彼"]}


def test_a_corpus_without_coreference_gives_no_such_part(tiny_model):
    assert Model.open(tiny_model).linker.scorer is None


def test_names_are_written_for_pronouns_only_on_request(resolve):
    analysis = resolve(FIRM)
    assert "同社は" in analysis.restored()
    assert analysis.restored(pronouns=True, cases=[]).endswith("。[東和電機]は来月から販売する。")
    (name,) = analysis.insertions(pronouns=True, cases=[])
    assert (name.offset, name.text, name.replaces, name.predicate) == (FIRM.index("同社"), "東和電機", "同社", None)


def test_a_quotation_keeps_its_pronouns(resolve):
    assert "「同社は" in resolve("東和電機は電池を発表した。「同社は強い」と言われる。").restored(pronouns=True)


def test_an_omitted_pronoun_is_written_as_its_name(resolve):
    assert resolve(FIRM + "海外にも輸出する。").restored_sentences(cases=["NOM"], min_score=0.3)[-1] == (
        "[東和電機は]海外にも輸出する。"
    )


def test_each_format_has_the_link(cli):
    def output(form):
        return cli("resolve", "--text", PRONOUN, "--to", form).out

    rows = csv.DictReader(output("csv").removeprefix("\ufeff").splitlines())
    assert {(row["entity"], row["entity_name"]) for row in rows if row["argument"] == "彼女"} == {("0", "花子")}
    phrases = {each.text: each for each in rhoknp.Document.from_knp(output("knp")).base_phrases}
    assert phrases["彼女は"].get_coreferents() == [phrases["花子は"]]
    linked = [line.split("\t")[0] for line in output("syncha").splitlines() if 'eq="1"' in line]
    assert linked == ["花子", "彼女"]
    assert output("html").count('data-entity="0"') >= 2
    assert json.loads(output("jsonl"))["entities"][0]["name"] == "花子"


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("太郎は走った。彼女は笑った。", "太郎"),
        ("太郎と花子が来た。彼は笑った。", "花子"),
        ("母が来た。彼は笑った。", "母"),
    ],
)
def test_a_pronoun_is_never_a_person_of_the_other_gender(resolve, text, wrong):
    assert wrong not in chains(resolve(text))


def test_a_colleague_is_a_noun_although_it_opens_like_the_aforesaid(resolve):
    assert "[同僚]は笑った" in resolve("同僚が来た。彼は笑った。").restored(pronouns=True, min_score=0.3)


def test_min_score_applies_to_names(resolve):
    assert resolve(PRONOUN).restored(pronouns=True, min_score=1) == PRONOUN


def test_nouns_with_different_owners_are_different_entities(resolve):
    assert "母" not in chains(resolve("太郎の母が来た。花子の母は帰った。"))


def test_a_zero_is_not_the_entity_of_an_overt_pronoun_beside_it(resolver):
    entities = [
        each.entity.id
        for each in resolver("太郎は花子に会った。彼は本を渡した。").predicates[-1].arguments
        if each.entity
    ]
    assert len(entities) == len(set(entities)) >= 2
