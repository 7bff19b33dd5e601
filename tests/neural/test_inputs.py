"""Worked examples. ^ is [CLS], | is [SEP] and _ is the mask."""

import numpy as np
import pytest
import torch

from iida_cache.cache.walk import Walk
from iida_cache.frontend.source import Source
from iida_cache.neural.konno2021.inputs import Context, EncoderInput, added_positions, argument_selection, with_query
from iida_cache.neural.konno2021.networks import AS, ASPzero
from iida_cache.neural.konno2021.pzero_data import noun_phrases, raw_texts
from iida_cache.neural.one_pass.windows import windows
from iida_cache.neural.passage import PassageBuilder
from iida_cache.neural.pretrained import Pretrained
from iida_cache.resolvers.joint import FIXED
from iida_cache.resolvers.ranking import Options
from iida_cache.scoring.features import FeatureSet
from tests.neural.tiny import spell
from tests.support import described

STORY = "花子は傘を買った。雨が降った。犬が吠えた。店に忘れた。"


@pytest.fixture
def vocabulary(data):
    return data.pretrained.vocabulary


@pytest.fixture
def ask(default_model, vocabulary):
    """The input for the text's last predicate."""

    def ask(context, cache="all", length=64, query=False, text=STORY):
        pred, reader = described(default_model, text), PassageBuilder(vocabulary, FeatureSet([], []))
        (group,) = Walk(default_model.policy(cache), pred)
        last = group.predicates[-1:]
        ((_, slots, _),) = reader.slots(Options(last, group.pairs(last), FIXED))
        passage = reader.passage(pred, 0)
        return argument_selection(passage, last[0], slots.candidates, vocabulary.marks, context, length, query=query)

    return ask


@pytest.fixture
def show(vocabulary):
    """An input's text, the subwords that can be chosen, and the predicate."""

    def show(found):
        text = spell(vocabulary, found.ids)
        return text, *("".join(text[n] for n in places if n > 0) for places in (found.choices, found.predicate))

    return show


def instances(model, vocabulary, text, length=64):
    (raw,) = raw_texts(model.frontend([Source(text)]), vocabulary)
    found = (raw.instance(number, vocabulary.marks, length) for number in range(len(raw.masked)))
    return [(spell(vocabulary, ids), right.tolist()) for ids, right in found]


def test_a_repeated_phrase_becomes_one_mask_and_every_other_occurrence_is_right(default_model, vocabulary):
    assert instances(default_model, vocabulary, "花子が壊した。花子は本を花子に買った。") == [
        ("^花子が壊した。|_は本を花子に買った。|", [2, 14]),
        ("^花子が壊した。|花子は本を_に買った。|", [2, 10]),
    ]


def test_pzero_looks_at_four_sentences(default_model, vocabulary):
    near, far = ("傘を買った。" + "すぐ壊した。" * between + "傘を忘れた。" for between in (2, 3))
    assert instances(default_model, vocabulary, near) == [("^傘を買った。|すぐ壊した。|すぐ壊した。|_を忘れた。|", [1])]
    assert instances(default_model, vocabulary, far) == []


def test_a_long_pzero_input_loses_its_beginning_and_the_answers_there(default_model, vocabulary):
    found = instances(default_model, vocabulary, "傘を買った。傘を壊した。傘を忘れた。", length=17)
    assert found[-1] == ("^。|傘を壊した。|_を忘れた。|", [3])


def test_noun_phrases_follow_appendix_b(default_model):
    text = "「予算案」を、２０２４とＡＢＣで提出した店長が見た。"
    (phrases,) = noun_phrases(default_model.frontend([Source(text)]))
    assert [text[slice(*span)] for span in phrases] == [
        "予算案",
        "店長",
    ]


def test_full_context_and_one_sentence(ask, show):
    whole = "^花子は傘を買った。|雨が降った。|犬が吠えた。|店に忘れた。|"
    assert show(ask(Context.FULL)) == (whole, "子傘雨犬店", "忘れた")
    assert show(ask(Context.SENTENCE)) == ("^店に忘れた。|", "店", "忘れた")


def test_a_long_input_loses_its_beginning(ask, show):
    assert show(ask(Context.FULL, length=17)) == ("^。|犬が吠えた。|店に忘れた。|", "犬店", "忘れた")


def test_the_predicate_stays_in_a_sentence_that_is_too_long(ask, show):
    text, _, predicate = show(ask(Context.FULL, length=16, text="買った" + "花子の" * 9 + "傘"))
    assert (text, predicate) == ("^買った花子の花子の花子の花子の", "買った")


def test_the_query_chunk_fits_the_length_and_copies_the_predicate_s_positions(ask, vocabulary):
    queries = [with_query(ask(Context.FULL, length=16, query=True), case, vocabulary.marks) for case in range(3)]
    assert [spell(vocabulary, each.ids) for each in queries] == [
        f"^た。|店に忘れた。|_{case}忘れた" for case in "がをに"
    ]
    assert queries[0].mask == 11
    assert added_positions(queries[0]).tolist() == [-1] * 13 + [6, 7, 8]


def test_mask_keeps_the_text_and_offers_only_cached_phrases(ask, show):
    assert show(ask(Context.FULL, "centering")) == (show(ask(Context.FULL))[0], "子雨犬店", "忘れた")


def test_compress_keeps_cached_phrases_and_two_sentences(ask, show):
    compressed = "^花子は雨が|犬が吠えた。|店に忘れた。|", "子雨犬店", "忘れた"
    assert show(ask(Context.COMPRESS, "centering")) == compressed
    # In the same room, the plain input has lost 花子.
    assert show(ask(Context.COMPRESS, "centering", length=21)) == compressed
    assert show(ask(Context.FULL, "centering", length=21))[1] == "犬店"


def test_only_the_dummy_and_the_candidates_can_be_chosen(ask, data):
    found = ask(Context.FULL, "centering")
    positions, _ = AS(data.pretrained)([found])
    assert np.flatnonzero(positions[0, 0].exp().detach()).tolist() == [0, *found.choices]


@pytest.mark.parametrize("name", ["bert", "roberta"])
def test_added_positions_are_the_encoder_s_own(encoders, name):
    """RoBERTa counts positions from 2."""
    network = ASPzero(Pretrained.download(str(encoders[name]), []))
    encoder, used, added = network.encoder, [], []
    encoder.register_forward_pre_hook(lambda _, inputs: added.append(inputs[2][0]))
    encoder.position_table.register_forward_hook(lambda *call: used.append(call[-1][0]))
    network.scores([with_query(EncoderInput(np.full(8, 7), range(4, 6), np.array([2])), 0, network.marks)])
    assert encoder.longest == 64
    assert not added[0][:-2].any()
    assert torch.equal(added[0][-2:], used[-1][4:6])


@pytest.mark.parametrize(
    ("length", "expected"),
    [
        (64, ["花子は傘を買った。|雨が降った。|犬が吠えた。|店に忘れた。|"]),
        (20, ["花子は傘を買った。|雨が降った。|", "(降った。|)犬が吠えた。|店に忘れた。|"]),
        (
            9,
            [
                "花子は傘を買った",
                "(った)。|",
                "(。|)雨が降った。",
                "(た。)|",
                "(。|)犬が吠えた。",
                "(た。)|",
                "(。|)店に忘れた。",
                "(た。)|",
            ],
        ),
    ],
)
def test_windows_cover_each_subword_once(default_model, vocabulary, length, expected):
    passage = PassageBuilder(vocabulary, FeatureSet([], [])).passage(described(default_model, STORY), 0)
    text = spell(vocabulary, passage.ids)
    found = [f"({text[a:b]}){text[b:c]}".replace("()", "") for a, b, c in windows(passage, length)]
    assert found == expected
