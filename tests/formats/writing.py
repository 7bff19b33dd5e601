"""What the tests of the writers share."""

from hypothesis import strategies as st

from iida_cache import Case, Referent
from iida_cache.api.results import analyses_of
from iida_cache.formats.records import Record
from iida_cache.resolvers.fillers import EXOPHORS, Fillers
from tests.support import Parsed
from tests.test_properties import STORY, japanese, mixed, unicode

AWKWARD = """EOS EOT # * + @ - = ' " < > & , ; \\ \\␣ <script> <述語項構造:a> =1+1 """
AWKWARD += """【重要】 田中: ・ <br> （ ） （猫が来た） 😀 　 https://a.example/b \x1b[2J"""
awkward = st.lists(
    st.sampled_from([*AWKWARD.split(" "), " ", "\n", "\t", *STORY.split("、"), "を見た。", "が"]), max_size=14
)
texts = japanese | mixed | unicode | awkward.map("".join)
documents = texts | st.lists(texts, max_size=3)  # a text, or the user's own sentences


def annotated(*lines, score=1.0):
    """The analysis that a perfect model would give. See tests/support.py for the notation."""
    parsed = Parsed(*lines)
    fillers = Fillers.empty(parsed.parse)
    codes = dict(zip(Referent, EXOPHORS, strict=True))
    for slot in parsed.aligned.golds[0].slots:
        place = parsed.parse.predicates.chunk.tolist().index(slot.predicate), list(Case).index(slot.case)
        fillers.filler[place] = max(slot.phrases) if slot.phrases else codes[min(slot.referents)]
        fillers.score[place] = score
    return analyses_of(fillers)[0]


def written(writer, *analyses, fields=None):
    body = "".join(
        writer.render(analysis, Record("", "", fields or {}), number) for number, analysis in enumerate(analyses)
    )
    return writer.header() + body + writer.footer()
