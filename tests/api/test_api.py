import pickle
import subprocess
import sys
from itertools import count, islice
from pathlib import Path

import pytest

import iida_cache
from iida_cache import Resolver, UsageError
from iida_cache.cache.spec import EVERY_RANKER
from iida_cache.frontend.source import Source
from iida_cache.frontend.tagger import windows
from iida_cache.frontend.tokenization import tokenize
from tests.support import EXAMPLE, arguments


def test_the_readme_example():
    zeros = iida_cache.load()(EXAMPLE).zeros
    assert ("忘れてしまった", "NOM", "花子") in [(zero.predicate.text, zero.case, zero.text) for zero in zeros]


def test_overt_arguments(resolver):
    analysis = resolver("花子が太郎に予算案を渡した。")
    assert arguments(analysis) == {
        ("渡した", "NOM"): ("花子", "dep"),
        ("渡した", "ACC"): ("予算案", "dep"),
        ("渡した", "DAT"): ("太郎", "dep"),
    }
    assert analysis.zeros == []
    _, budget, _ = analysis.predicates[0].arguments
    assert (budget.span, budget.head) == ((6, 9), (8, 9))


def test_a_list_keeps_its_sentences(resolver):
    analysis = resolver(["猫が来た。犬も来た。", "", "鳥が", "鳴いた"])
    assert (analysis.text, analysis.sentences) == (
        "猫が来た。犬も来た。鳥が鳴いた",
        [(0, 10), (10, 10), (10, 12), (12, 15)],
    )
    assert [predicate.sentence for predicate in analysis.predicates] == [0, 0, 3]


def test_predicates_come_in_the_order_of_the_text(resolve):
    assert [each.text for each in resolve("花子は（昨日買った）傘を忘れた。").predicates] == ["買った", "忘れた"]


def test_a_lemma_does_not_show_the_widened_text(resolve):
    assert resolve("店長が価格表をupdateした。").predicates[0].lemma == "updateする"


def test_a_pickled_result_holds_no_other_text(resolve):
    first, _ = resolve.pipe([EXAMPLE, "秘密を話した。"])
    assert pickle.loads(pickle.dumps(first)) == first
    assert "秘密".encode() not in pickle.dumps(first)


def test_a_bad_item_does_not_cost_the_results_before_it(resolve):
    results = resolve.pipe([EXAMPLE, None])
    assert next(results).text == EXAMPLE
    with pytest.raises(UsageError, match="item 2"):
        next(results)


def test_a_document_does_not_feel_where_the_one_before_ended():
    tokens = tokenize([Source("あ"), Source("   猫が来た")])
    ((words, _),) = [roles["w0"] for roles in windows(tokens)]
    assert not words.gap.any()


@pytest.mark.parametrize("options", ["static:5", "dynamic:5,zar=own,label=later", "entity:5,zar=own", "centering"])
def test_shipped_models_carry_every_ranker(model, options):
    assert set(model.rankers) == {spec.ranker for spec in EVERY_RANKER}
    assert Resolver(model, options)(EXAMPLE * 3).predicates


def test_given_predicates_take_the_place_of_those_found(resolver):
    text = "傘を買った。電車に忘れた。"
    assert [(each.text, each.head) for each in resolver(text, predicates=[(9, 12)]).predicates] == [("忘れた", (9, 11))]
    assert resolver(text, predicates=[]).predicates == []


@pytest.mark.parametrize("spans", [[(3, 99)], [(-1, 2)], [(3, 3)], [(2, 3)], (3, 5), [(3.0, 5.0)], ["来た"]])
def test_bad_predicates(resolve, spans):
    with pytest.raises(UsageError, match="predicate"):
        resolve("猫が 来た。", predicates=spans)


@pytest.mark.parametrize("text", [None, 1, "猫".encode(), ["猫", None]])
def test_bad_texts(resolve, text):
    with pytest.raises(UsageError, match="a string, a list of strings or"):
        resolve(text)


def test_pipe_is_lazy_and_in_order(resolve):
    endless = (f"猫が{number}匹来た。" + " " * 1000 for number in count())
    found = [(each.id, each.text.strip()) for each in islice(resolve.pipe(endless), 70)]
    assert found == [(str(number + 1), f"猫が{number}匹来た。") for number in range(70)]


def test_pipe_of_nothing(resolve):
    assert [*resolve.pipe([])] == []


def test_pipe_refuses_one_string(resolve):
    with pytest.raises(UsageError, match="many texts"):
        resolve.pipe(EXAMPLE)


def test_min_score_only_leaves_arguments_out(model):
    def found(least):
        analysis = Resolver(model, min_score=least)(EXAMPLE + "困って、駅員に聞いた。")
        return [argument for predicate in analysis.predicates for argument in predicate.arguments]

    scores = sorted(each.score for each in found(0))
    median = scores[len(scores) // 2]
    assert found(median) == [each for each in found(0) if each.score >= median] != found(0)


@pytest.mark.parametrize("least", [-0.1, 1.1, float("nan"), "0.5"])
def test_bad_min_score(default_model, least):
    with pytest.raises(UsageError, match="between 0 and 1"):
        Resolver(default_model, min_score=least)


def test_an_unknown_model():
    with pytest.raises(UsageError, match=r"unknown model 'jiont'.*joint"):
        iida_cache.load("jiont")


def test_repr():
    assert repr(iida_cache.load("iida2009", cache="dynamic:5")) == "Resolver('iida2009', cache='dynamic:5')"


def imported_by(code):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    root = Path(iida_cache.__file__).parents[1]
    return set(subprocess.check_output([sys.executable, "-X", "utf8", "-c", script], cwd=root).decode().split())


def test_importing_the_package_does_not_import_mecab():
    assert not imported_by("import iida_cache") & {"MeCab", "ipadic"}


def test_resolving_needs_no_training_library(kind):
    modules = imported_by(f"from iida_cache.cli import main; main({['resolve', '--model', kind, '--text', EXAMPLE]!a})")
    assert "MeCab" in modules
    assert not modules & {"sklearn", "scipy", "torch", "joblib", "rhoknp"}


def test_quoted_speech_is_no_part_of_the_name_after_it(resolve):
    (sentence,) = resolve("「ありがとう」花子は「桜」号に乗った。").document.sentences
    assert [each.noun_phrase for each in sentence.candidates] == ["花子", "「桜」号"]
