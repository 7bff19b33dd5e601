"""A short notation for annotated text, and what the tests build from it.

    花子は>買った 傘を 買った。{ガ:花子,ヲ:傘}

Blanks part the bunsetsu. Each depends on the next, or on the later one that starts with what follows its `>`. Braces
hold links, as in KNP. A target is the latest other bunsetsu that starts with it, up to the end of the sentence; without
one, it is an exophor such as 著者.
"""

import re
from itertools import product

import numpy as np

from iida_cache.corpora.aligned import AlignedGold, DescribedGold, gold_parse
from iida_cache.corpora.annotation import AnnotatedChunk, AnnotatedPhrase, AnnotatedSentence, Link, assemble
from iida_cache.document import Bunsetsu
from iida_cache.extractors.bunsetsu import BunsetsuAttributes, Knowledge
from iida_cache.extractors.lexicon import Lexicon
from iida_cache.extractors.pairs import Pairs
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.extractors.preference import Preferences
from iida_cache.frontend.source import Source
from iida_cache.scoring.features import Attributes, FeatureSet
from iida_cache.scoring.scorer import Scorer
from iida_cache.training.features import FeatureFiles

EXAMPLE = "花子は駅前で傘を買った。電車の中に忘れてしまった。"

_BUNSETSU = re.compile(r"(?P<text>[^>{]+)(?:>(?P<head>[^{]+))?(?:\{(?P<links>.*)\})?")


def annotate(*lines):
    sentences, seen = [], []
    for number, line in enumerate(lines):
        items = [_BUNSETSU.fullmatch(item) for item in line.split()]
        seen += [(item["text"], str(number), place) for place, item in enumerate(items)]
        chunks = []
        for place, item in enumerate(items):
            later = [n for n in range(place + 1, len(items)) if items[n]["text"].startswith(item["head"] or "")]
            others = [each for each in seen if each[1:] != (str(number), place)]
            links = [_link(*link.split(":", 1), others) for link in (item["links"] or "").split(",") if link]
            verbal = any(not link.relation.startswith("=") for link in links)
            head = later[0] if later or item["head"] else -1
            chunks.append(AnnotatedChunk(head, [AnnotatedPhrase([item["text"]], verbal, links)]))
        sentences.append(AnnotatedSentence(str(number), chunks))
    return sentences


def _link(relation, target, others):
    address = next((each[1:] for each in reversed(others) if each[0].startswith(target)), ())
    return Link(relation, target, *address)


def gold(*lines):
    return assemble("test", annotate(*lines))


def knp(*lines):
    rows = []
    for sentence in annotate(*lines):
        rows.append(f"# S-ID:{sentence.id}")
        for chunk in sentence.chunks:
            (phrase,) = chunk.phrases
            tags = "".join(map(_rel, phrase.links))
            word, pos = phrase.words[0], "動詞 2" if phrase.verbal else "名詞 6"
            rows += [
                f"* {chunk.head}D",
                f"+ {chunk.head}D {tags}".strip(),
                f"{word} {word} {word} {pos} * 0 * 0 * 0 NIL",
            ]
        rows.append("EOS")
    return "\n".join(rows) + "\n"


def _rel(link):
    address = f' sid="{link.sentence}" id="{link.phrase}"' if link.sentence else ""
    return f'<rel type="{link.relation}" target="{link.target}"{address}/>'


def stories():
    """Small annotated documents, each with all four types of argument."""
    people = ["花子", "太郎", "先生", "店長", "学生", "部長"]
    for person, thing, verb in product(people, ["傘", "本", "時計"], ["壊した", "失くした"]):
        yield [
            f"店で>買った {person}は>買った {thing}を 買った。{{ガ:{person},ヲ:{thing}}}",
            f"すぐに {verb}。{{ガ:{person},ヲ:{thing}}}",
            "犬が>吠えた 庭で 走って{ガ:犬} 吠えた。{ガ:犬}",
            "残念に 思います。{ガ:著者}",
        ]


def knowledge(preferences=None):
    return Knowledge(Lexicon(FeatureFiles().read("lexicon")), preferences or Preferences.empty())


def aligned(*golds):
    return AlignedGold(gold_parse(golds), golds)


def described(model, *texts):
    """The attributes of the predicates, and through them of the bunsetsu, as the model parses the texts."""
    return PredicateAttributes(BunsetsuAttributes(model.frontend([*map(Source, texts)]), model.knowledge))


class Parsed:
    """One annotated document with its gold tree. A bunsetsu or predicate is named by how its text starts."""

    def __init__(self, *lines, preferences=None):
        golds = [gold(*lines)]
        self.aligned = DescribedGold(gold_parse(golds), golds, knowledge(preferences))
        self.parse, self.bunsetsu, self.predicates = self.aligned.parse, self.aligned.bunsetsu, self.aligned.pred
        self.texts = [Bunsetsu(self.parse, row).text for row in range(len(self.parse.chunks))]

    def row(self, start):
        (row,) = (row for row, text in enumerate(self.texts) if text.startswith(start))
        return row

    def predicate(self, start):
        return self.parse.predicates.chunk.tolist().index(self.row(start))

    def marked(self, attribute):
        return [text for text, value in zip(self.texts, getattr(self.bunsetsu, attribute), strict=True) if value]

    def np(self, attribute, start):
        return getattr(self.bunsetsu, attribute)[..., self.row(start)].tolist()

    def pred(self, attribute, start):
        return getattr(self.predicates, attribute)[..., self.predicate(start)].tolist()

    def pairs(self, predicate, *candidates):
        rows = np.array([*map(self.row, candidates)])
        return Pairs(self.predicates, np.full_like(rows, self.predicate(predicate)), rows)

    def pair(self, attribute, predicate, candidate):
        return getattr(self.pairs(predicate, candidate), attribute)[..., 0].tolist()


def things(**attributes):
    """The roles of instances whose one role, x, has these attributes."""
    found = Attributes()
    vars(found).update({name: np.array(values) for name, values in attributes.items()})
    return {"x": (found, None)}


def scorer(template, roles, values):
    """A scorer of one template that gives the instances of `roles` these rows of scores, and all others 0."""
    features, values = FeatureSet([template], []), np.array(values)
    weights = np.zeros((1 << 16, values.shape[1]), np.int8)
    weights[features.hash(roles)[0] % len(weights)] = values
    return Scorer(features, weights, 1.0)


def arguments(analysis):
    """{(predicate, case): (phrase or referent, type)}"""
    return {
        (predicate.text, each.case): (each.text or each.referent, each.type)
        for predicate in analysis.predicates
        for each in predicate.arguments
    }


def result(analysis):
    """All but the id, which depends on a document's place in the input."""
    return {key: value for key, value in analysis.to_dict().items() if key != "id"}


def assert_well_formed(analysis, text):
    """Offsets are true and nested, and each argument lies where its type says."""
    assert analysis.text == text
    edges = [0, *(edge for span in analysis.sentences for edge in span), len(text)]
    assert edges == sorted(edges)
    for sentence in analysis.document.sentences:
        for token in (token for bunsetsu in sentence.bunsetsu for token in bunsetsu.tokens):
            assert _inside(token.span, sentence.span)
    for predicate in analysis.predicates:
        sentence = analysis.sentences[predicate.sentence]
        assert text[slice(*predicate.span)] == predicate.text
        assert _inside(predicate.head, predicate.span) and _inside(predicate.span, sentence)
        assert len({argument.case for argument in predicate.arguments}) == len(predicate.arguments)
        for argument in predicate.arguments:
            assert 0 <= argument.score <= 1
            if argument.type == "exophora":
                assert argument.referent and argument.span is None
            else:
                assert text[slice(*argument.span)] == argument.text
                assert _inside(argument.head, argument.span)
                assert _inside(argument.span, (0, sentence[0]) if argument.type == "inter" else sentence)


def _inside(inner, outer):
    return outer[0] <= inner[0] < inner[1] <= outer[1]
