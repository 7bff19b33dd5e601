"""Detects the format of a corpus folder and assigns its documents to the train, dev and test splits."""

from collections.abc import Callable, Sequence
from pathlib import Path

from iida_cache.corpora import knbc, ntc
from iida_cache.corpora.gold import Gold
from iida_cache.corpora.knp import read_knp
from iida_cache.corpora.lines import read_lines
from iida_cache.errors import CorpusError
from iida_cache.jobs.inputs import walk_files
from iida_cache.scoring.features import stable_hash

SPLITS = ("train", "dev", "test")


def find_documents(folder: Path) -> tuple[Callable[[Path], Gold], dict[str, Path]]:
    """The reader for a folder, and its documents by name."""
    files = [*map(Path, walk_files(folder, _refuse))]
    articles = [
        f for f in files if f.suffix.lower() == ".ntc" or (f.suffix != ".knp" and ntc.ARTICLE.fullmatch(f.stem))
    ]
    if articles:
        # NTC ships each article in two layouts. Prefer ipa, whose tokenisation matches our front end's.
        doubled = {path.parent.parent / "knp" for path in articles if path.parent.name == "ipa"}
        return ntc.read_ntc, _by_name([path for path in articles if path.parent not in doubled])
    if found := [path for path in files if path.suffix.lower() == ".knp"]:
        return read_knp, _by_name(found)
    if found := sorted({path.parent for path in files if knbc.DOCUMENT.fullmatch(path.parent.name)}):
        return knbc.read_knbc, _by_name(found)
    raise CorpusError(f"{folder} holds no .knp files, .ntc files or KNBC documents; unpack a corpus there")


def is_knbc(names: Sequence[str]) -> bool:
    return all(map(knbc.DOCUMENT.fullmatch, names))


def find_splits(folder: Path, documents: dict[str, Path], *, is_ntc: bool) -> dict[str, list[Path]]:
    """Split by the folder's id lists if it has any, else by the corpus's standard split, else by hashing the names."""
    # KWDLC has two splits. Prefer split_for_pas, which papers on predicate-argument structure use.
    root = folder.resolve().parent if folder.resolve().name == "knp" and not (folder / "id").is_dir() else folder
    for lists in (root / "id" / "split_for_pas", root / "id"):
        if any((lists / f"{split}.id").exists() for split in SPLITS):
            return _listed(lists, documents)
    names = sorted(documents)
    splits: Sequence[str | None]
    if is_ntc and any(map(ntc.standard_split, names)):
        splits = [*map(ntc.standard_split, names)]
        if None in splits:
            stray = documents[names[splits.index(None)]]
            raise CorpusError(f"{stray} is in none of NTC's standard splits; move it away, or write id/*.id lists")
    elif is_knbc(names):
        splits = knbc.split_by_writer(names)
    else:
        names.sort(key=stable_hash)
        splits = [{1: "dev", 2: "test"}.get(number % 10, "train") for number in range(len(names))]
    return {s: [documents[name] for name, split in zip(names, splits, strict=True) if split == s] for s in SPLITS}


def _refuse(error: OSError) -> None:
    raise CorpusError(f"cannot read {error.filename}: {error.strerror}")


def _by_name(paths: Sequence[Path]) -> dict[str, Path]:
    documents: dict[str, Path] = {}
    for path in paths:
        if documents.setdefault(path.stem, path) is not path:
            raise CorpusError(f"{documents[path.stem]} and {path} are both named {path.stem}; rename or remove one")
    return documents


def _listed(lists: Path, documents: dict[str, Path]) -> dict[str, list[Path]]:
    paths: dict[str, list[Path]] = {split: [] for split in SPLITS}
    seen: dict[Path, str] = {}
    for split in SPLITS:
        source = lists / f"{split}.id"
        if not source.exists():
            raise CorpusError(f"{source} is missing; write all three lists, even if one is empty, or none")
        for number, line in read_lines(source):
            path = documents.get(line.strip()) or documents.get(Path(line.strip()).stem)
            if path is None:
                raise CorpusError(f"{source}:{number}: no document is named {line.strip()}; add it, or drop the line")
            if path in seen:
                raise CorpusError(f"{source}:{number}: {path.stem} is also at {seen[path]}; list a document once")
            seen[path] = f"{source.name}:{number}"
            paths[split].append(path)
    if not seen:
        raise CorpusError(f"the lists in {lists} are all empty; name a document on each line, or remove them")
    return paths
