"""Tiny random encoders with a subword for each character, and the means to show their inputs as text."""

import json

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from transformers import BertConfig, BertForMaskedLM, PreTrainedTokenizerFast, XLMRobertaConfig, XLMRobertaModel

from tests.support import EXAMPLE, knp, stories

RAW = [
    f"{person}が{thing}を買った。雨が降った。{person}は{thing}を壊した。"
    for person in ("花子", "太郎", "先生", "店長")
    for thing in ("傘", "本")
]
CHARACTERS = sorted({*"".join([*RAW, EXAMPLE, *(knp(*story) for story in stories()), "猫、<>ma"])} - {*" \n"})
SIZE = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}


def bert(folder):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "電車", *CHARACTERS, *(f"##{each}" for each in CHARACTERS)]
    (folder / "vocab.txt").write_text("\n".join(words) + "\n", encoding="utf-8")
    settings = {"tokenizer_class": "BertJapaneseTokenizer", "word_tokenizer_type": "mecab", "do_lower_case": False}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    torch.manual_seed(0)
    BertForMaskedLM(BertConfig(vocab_size=len(words), max_position_embeddings=64, **SIZE)).save_pretrained(folder)
    return folder


def roberta(folder):
    """Like MiniLM, it comes without a masked-LM head."""
    marks = {"cls": "<s>", "pad": "<pad>", "sep": "</s>", "unk": "<unk>", "mask": "<mask>"}
    pieces = [*marks.values(), "▁", "めったにない", "한", *CHARACTERS]
    tokenizer = Tokenizer(models.Unigram([(each, -1.0) for each in pieces], 3))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.NFKC(), pre_tokenizers.Metaspace()
    named = {f"{mark}_token": piece for mark, piece in marks.items()}
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **named).save_pretrained(folder)
    torch.manual_seed(0)
    XLMRobertaModel(XLMRobertaConfig(vocab_size=len(pieces), max_position_embeddings=66, **SIZE)).save_pretrained(
        folder
    )
    return folder


def spell(vocabulary, ids):
    """[CLS] is ^, [SEP] is |, and the mask is _. Each subword is then one character."""
    pieces = [piece for piece, _ in json.loads(vocabulary.files["tokenizer.json"])["model"]["vocab"]]
    return "".join({"<s>": "^", "</s>": "|", "<mask>": "_", "<unk>": "?"}.get(pieces[n], pieces[n]) for n in ids)
