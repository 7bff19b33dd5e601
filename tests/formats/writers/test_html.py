import os
import pickle
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from hypothesis import given

from iida_cache import Resolver
from iida_cache.formats.records import Record
from iida_cache.formats.writers.html import HtmlWriter
from iida_cache.terminal import one_line
from tests.formats.writing import annotated, documents, written
from tests.support import EXAMPLE
from tests.test_properties import seeded

OURS = {"article", "b", "div", "h2", "li", "p", "small", "span", "ul"}


class Page(HTMLParser):
    """Each element, with its attributes, and with its `text` apart from that of the omitted arguments in it."""

    def __init__(self, html):
        super().__init__()
        self.elements, self._open = [], []
        self.feed(html)
        assert not self._open

    def handle_starttag(self, tag, attributes):
        self.elements.append({"tag": tag, "text": "", "class": "", **dict(attributes)})
        self._open.append(self.elements[-1])

    def handle_endtag(self, tag):
        assert self._open.pop()["tag"] == tag

    def handle_data(self, data):
        for element in reversed(self._open):
            element["text"] += data
            if element["tag"] == "small" or "zero" in element["class"]:
                break

    def find(self, name):
        return [each for each in self.elements if name in (each["tag"], *each["class"].split())]

    def texts(self, name):
        return [each["text"] for each in self.find(name)]


def test_an_omitted_argument_is_linked_to_its_antecedent():
    page = Page(annotated("猫が 学生だ。{ガ:猫}", "すぐ 見た。{ガ:著者,ヲ:学生}")._repr_html_())
    (antecedent,), (author, zero) = page.find("antecedent"), page.find("zero")
    assert (antecedent["text"], author["text"], zero["text"]) == ("学生", "書き手が", "学生を")
    assert (zero["data-at"], zero["style"]) == (antecedent["data-at"], antecedent["style"])
    assert page.texts("predicate") == ["学生", "だ", "見た"]


def test_the_cache_is_shown_beside_the_users_own_sentences(default_model):
    analysis = Resolver(default_model, "all")(["傘を買った。", " ", "電車に忘れた。", "雨だ。"], trace=True)
    page = Page(analysis._repr_html_())
    assert page.texts("ul") == ["", "", "傘", "傘電車"]
    assert page.texts("used") == [*{zero.text for zero in analysis.zeros if zero.predicate.sentence == 2} - {None}]


def test_a_large_cache_is_cut_short(default_model):
    page = Page(Resolver(default_model, "all")("猫。" * 60, trace=True)._repr_html_())
    assert page.texts("ul")[-1] == "+9 earlier" + "猫" * 50


def test_a_copy_shows_itself(resolve):
    analysis = resolve(EXAMPLE)
    assert pickle.loads(pickle.dumps(analysis))._repr_html_() == analysis._repr_html_()


@seeded(100)
@given(text=documents)
def test_users_text_stays_text(resolve, text):
    analysis = resolve(text, trace=True)
    analysis.id = analysis.text
    page = Page(HtmlWriter().render(analysis, Record("", "", {analysis.text: [analysis.text]}), 0))
    assert {each["tag"] for each in page.elements} <= OURS
    assert page.texts("p") == [one_line(analysis.text[start:end]) for start, end in analysis.sentences]
    assert len(page.find("zero")) == len(analysis.zeros)
    assert {each.get("data-at") for each in page.find("zero")} - {None} == {
        e["data-at"] for e in page.find("antecedent")
    }


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_a_browser_draws_the_arrows(tmp_path):
    analysis = annotated("花子は>買った 傘を 買った。{ガ:花子,ヲ:傘}", "すぐ 忘れた。{ガ:花子,ヲ:傘}")
    (path := tmp_path / "page.html").write_text(written(HtmlWriter(), analysis), encoding="utf-8")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    flags += " disable-sync dump-dom" + (" no-sandbox" if hasattr(os, "geteuid") and os.geteuid() == 0 else "")
    command = [
        "chromium",
        *(f"--{flag}" for flag in flags.split()),
        f"--user-data-dir={tmp_path}/profile",
        path.as_uri(),
    ]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, check=True).stdout
    assert len(re.findall(r'<path d="M\d', dom)) == 2
