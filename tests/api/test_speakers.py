"""A dialogue's results name the participants, and its restored text says 私 and あなた as each speaker would."""

import json

import pytest

TALK = [("鈴木", "昨日、新しい傘を買いました。"), ("佐藤", "どこで買いましたか。")]


def subjects(analysis):
    return [each.speaker for predicate in analysis.predicates for each in predicate.arguments if each.case == "NOM"]


def test_a_statement_is_about_the_speaker_and_a_question_about_the_hearer(resolve):
    analysis = resolve(TALK)
    assert subjects(analysis)[-2:] == ["鈴木", "鈴木"]
    first, second = analysis.restored_sentences(cases=["NOM"], min_score=0.3)
    assert "[私は]" in first and "[あなたは]" in second


def test_another_speaker_s_own_pronoun_is_never_written_in(resolver):
    analysis = resolver([("鈴木", "僕は傘を買いました。"), ("佐藤", "どこで買いましたか。")])
    assert "僕" not in analysis.restored_sentences(min_score=0)[1]


def test_with_three_people_the_hearer_is_not_named_by_guess(resolve):
    analysis = resolve([("田中", "雨だ。"), ("鈴木", "雨だね。"), ("佐藤", "傘を貸してください。")])
    (asked,) = (each for each in analysis.predicates[-1].arguments if each.case == "NOM")
    assert (asked.referent, asked.speaker) == ("reader", None)


def test_a_question_is_not_given_the_writer(resolver):
    assert "私" not in resolver("もう食べた？").restored()


@pytest.mark.parametrize("form", ["text", "jsonl"])
def test_live_lines_are_one_document(cli, tmp_path, form):
    turns = [{"speaker": speaker, "text": text} for speaker, text in TALK]
    lines = map(json.dumps, turns) if form == "jsonl" else map(": ".join, TALK)
    (tmp_path / "in").write_text("\n".join(lines) + "\n", encoding="utf-8")
    first, second = map(json.loads, cli("resolve", "in", "--live", "--from", form, "--to", "jsonl").out.splitlines())
    assert (first["offset"], second["offset"]) == (0, len(first["text"]) + 1)
    assert [each["turns"][0]["speaker"] for each in (first, second)] == ["鈴木", "佐藤"]
    assert second["predicates"][0]["arguments"][0]["speaker"] == "鈴木"


@pytest.mark.parametrize("words", ["-o out.jsonl", "-j 2", "--to html", "--lines", "--from csv"])
def test_live_refuses_what_needs_whole_documents(cli, words):
    run = cli("resolve", "--text", "雨だ。", "--live", *words.split())
    assert run.status == 2 and "--live" in run.complaint()


def test_a_name_of_one_character_is_a_participant_with_its_title(resolve):
    assert subjects(resolve([("鈴木", "森さんは傘を買いました。"), ("森", "はい。")]))[0] == "森"


def test_a_stream_remembers_a_speaker_who_has_long_been_silent(resolve):
    stream = resolve.stream()
    for speaker in ["田中", *"ABC" * 12]:
        stream.add("雨が降った。", speaker)
    assert subjects(stream.add("田中さんが来た。", "A")) == ["田中"]


@pytest.mark.parametrize("call", ["田中さん、", "了解、", "@田中 "])
def test_a_subject_goes_after_a_call(resolve, call):
    restored = resolve([("鈴木", f"{call}資料を送りました。")]).restored(min_score=0.3, cases=["NOM"])
    assert restored == f"{call}[私は]資料を送りました。"


def test_nobody_sends_to_themselves(resolve):
    analysis = resolve([("鈴木", "田中さん、資料を送りましたか？"), ("田中", "鈴木さん、昨日送りました。")])
    for predicate in analysis.predicates:
        assert [each.speaker for each in predicate.arguments].count("田中") == 1


def test_kimi_is_the_hearer(resolve):
    assert subjects(resolve([("鈴木", "君は会議に出る？"), ("佐藤", "はい。")]))[0] == "佐藤"


@pytest.mark.parametrize(
    "text",
    [
        "ご返信いただけますと幸いです。",
        "ご来店いただきありがとうございます。",
        "窓を開けてもいいですか？",
        "資料をもらえますか？",
    ],
)
def test_a_courtesy_gets_no_person_written_in(resolve, text):
    assert resolve(text).restored(min_score=0, cases=["NOM", "DAT"]) == text
