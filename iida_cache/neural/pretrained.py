"""Loads a pretrained encoder from Hugging Face, optionally with fewer layers and a smaller vocabulary."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from iida_cache.errors import ModelError, UsageError
from iida_cache.model_folder import Part
from iida_cache.neural.vocabulary import FAST, WORD_START, Marks, Vocabulary, open_tokenizer, readable

WEIGHTS = "weights.safetensors"
_COMMON = 3  # subwords seen less often than this are pruned, except for common single characters


@dataclass
class Pretrained:
    """A network's weights (safetensors, keyed as in `Network`), with its encoder config and its tokenizer."""

    name: str
    config: dict[str, Any]
    vocabulary: Vocabulary
    weights: bytes

    @classmethod
    def download(cls, name: str, texts: Iterable[str] | None, layers: int | None = None) -> "Pretrained":
        """Load by Hugging Face name or from a folder.

        With `texts`, a SentencePiece vocabulary is pruned to the subwords that they use and the characters of CP932.
        """
        import torch
        from safetensors.torch import save

        if (name.startswith(".") or Path(name).is_absolute()) and not Path(name).is_dir():
            raise ModelError(f"cannot load the encoder {name}: there is no such folder")
        model, vocabulary = _open_model(name, layers), _vocabulary(open_tokenizer(name))
        weights = {f"encoder.lm.{key}": each.detach() for key, each in named_weights(model).items()}
        config = json.loads(model.config.to_json_string(use_diff=False))
        config.pop("_name_or_path", None)
        if texts is not None and (cut := _cut(vocabulary, texts)):
            vocabulary, kept = cut
            rows = torch.tensor(kept)
            weights = {key: each[rows] if len(each) == config["vocab_size"] else each for key, each in weights.items()}
            config["vocab_size"] = len(kept)
        return cls(name, config, vocabulary, save({key: each.float().contiguous() for key, each in weights.items()}))

    def to_part(self) -> Part:
        part = Part.of({"vocabulary": self.vocabulary.to_part()}, name=self.name, config=self.config)
        return replace(part, files={**part.files, WEIGHTS: self.weights})

    @classmethod
    def from_part(cls, part: Part) -> "Pretrained":
        about = part.settings
        return cls(about["name"], about["config"], Vocabulary.from_part(part["vocabulary"]), part.files[WEIGHTS])


def named_weights(module: Any) -> dict[str, Any]:
    """A module's parameters by name. Tied weights appear once, under a name independent of attribute order."""
    aliases = sorted(module.named_parameters(remove_duplicate=False), key=lambda each: ("decoder" in each[0], each[0]))
    return dict({id(weights): (name, weights) for name, weights in reversed(aliases)}.values())


def _open_model(name: str, layers: int | None) -> Any:
    import torch
    from transformers import AutoConfig, AutoModelForMaskedLM, logging

    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        config = AutoConfig.from_pretrained(name)
        if layers and layers > config.num_hidden_layers:
            raise UsageError(f"{name} has only {config.num_hidden_layers} layers, not {layers}")
        config.num_hidden_layers = layers or config.num_hidden_layers
        torch.manual_seed(0)  # for an encoder that comes without its masked-LM head
        model = AutoModelForMaskedLM.from_pretrained(name, config=config)
    except UsageError:
        raise
    except Exception as error:
        raise ModelError(f"cannot load the encoder {name}: {' '.join(str(error).split())[:300]}") from None
    if not hasattr(model.base_model, "embeddings") or not hasattr(config, "max_position_embeddings"):
        raise ModelError(f"{name} is a {config.model_type} model; choose a BERT-type encoder")
    return model


def _vocabulary(tokenizer: Any) -> Vocabulary:
    ids = {mark: getattr(tokenizer, f"{mark}_token_id") for mark in ("cls", "sep", "mask", "pad", "unk")}
    if missing := [mark for mark, found in ids.items() if found is None]:
        raise ModelError(f"the tokenizer has no {missing[0]} token; choose a BERT-type encoder")
    if hasattr(tokenizer, "backend_tokenizer"):
        files = {FAST: tokenizer.backend_tokenizer.to_str().encode()}
    else:
        with TemporaryDirectory() as folder:
            tokenizer.save_pretrained(folder)
            files = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
    return _with_particles(Vocabulary(files, Marks(**ids)))


def _with_particles(vocabulary: Vocabulary) -> Vocabulary:
    """Add the ids that が, を and に have after a noun, which may differ from their ids at the start of a text."""
    particles = [vocabulary.split("猫" + particle)[0][-1] for particle in "がをに"]
    return Vocabulary(vocabulary.files, replace(vocabulary.marks, particles=particles))


def _cut(vocabulary: Vocabulary, texts: Iterable[str]) -> tuple[Vocabulary, list[int]] | None:
    """Prune a unigram vocabulary. Return it with the old id of each subword kept, or None for other tokenizers."""
    tokenizer = json.loads(vocabulary.files.get(FAST, b"{}"))
    if tokenizer.get("model", {}).get("type") != "Unigram":
        return None
    pieces, marks = tokenizer["model"]["vocab"], vocabulary.marks
    used = Counter(each for text in texts for line in readable(text).split("\n") for each in vocabulary.split(line)[0])
    # The first ids must not move, since the encoder's config refers to the padding token by id.
    kept = {*range(4), marks.cls, marks.sep, marks.mask, marks.pad, marks.unk}
    for row, (piece, _) in enumerate(pieces):
        if used[row] >= _COMMON or (len(piece) == 1 and (piece == WORD_START or piece.encode("cp932", "ignore"))):
            kept.add(row)
    new = {old: row for row, old in enumerate(sorted(kept))}
    tokenizer["model"] |= {"vocab": [pieces[old] for old in new], "unk_id": new[marks.unk]}
    tokenizer |= {"added_tokens": [], "post_processor": None, "padding": None, "truncation": None}
    files = {FAST: json.dumps(tokenizer, ensure_ascii=False, separators=(",", ":")).encode()}
    renumbered = Marks(new[marks.cls], new[marks.sep], new[marks.mask], new[marks.pad], new[marks.unk])
    return _with_particles(Vocabulary(files, renumbered)), list(new)
