# `make demo` and `make test` set up all they need in .venv.
PYTHON ?= python3
BIN := .venv/bin
LABELLED := kwdlc wac knbc genres
CORPORA := $(LABELLED) --raw kyoto-wiki --raw chat --raw news --raw fiction
MINILM := sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
TEACHER := a15a2b0
STRETCH := --model one-pass --preset recurrent --rate 5e-4 --head-rate 1e-3

# A shipped model reads from models/joint any of these files that it lacks, so equal copies are removed.
SHARED := frontend.npz preferences.npz caches.npz coreference.npz
SHARE := for copy in $(SHARED:%=models/iida2009/%) $(SHARED:%=models/neural/%); do \
	if cmp -s $$copy models/joint/$${copy\#\#*/}; then rm $$copy; fi; done

.PHONY: demo test lint models neural

demo: .venv/core
	$(BIN)/iida-cache resolve --text "花子は駅前で傘を買った。電車の中に忘れてしまった。"

test: .venv/dev
	$(BIN)/python -m pytest -q

# Without torch its types are unknown, so mypy must allow what follows from that. CI has torch.
WITHOUT_TORCH := --ignore-missing-imports --allow-subclassing-any --allow-untyped-decorators --no-warn-unused-ignores

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy $$($(BIN)/python -c 'import torch, transformers' 2>/dev/null || echo $(WITHOUT_TORCH))
	$(BIN)/lint-imports

# Rebuilds the linear models from the corpora in IIDA_CACHE_DATA, and puts `neural`'s network on top of the new `joint`.
models: .venv/dev
	for part in $(SHARED); do test -f models/neural/$$part || cp models/joint/$$part models/neural; done
	$(BIN)/iida-cache train $(CORPORA) --model iida2009 -j 2 -o models/iida2009
	$(BIN)/iida-cache train $(CORPORA) --model joint -j 2 -o models/joint
	$(BIN)/python experiments/remix_neural.py -o models/neural
	$(SHARE)

# Rebuilds the neural model, which learns from `joint` and holds a copy of it. A stopped run goes on where it was.
# One teacher is the MiniLM network that was shipped at TEACHER, so this needs the repository's history.
neural: .venv/neural
	mkdir -p build
	git archive $(TEACHER) models | tar -xC build
	cp $(SHARED:%=build/models/joint/%) build/models/neural
	$(BIN)/iida-cache neural prepare $(LABELLED) --encoder $(MINILM) --cache entity:10 --folds 4 -j 2 -o build/data
	$(BIN)/iida-cache neural finetune build/data --model one-pass --preset recurrent -o build/first
	$(BIN)/iida-cache neural prepare $(LABELLED) --encoder build/data --cache entity:10 --folds 4 \
		--teacher build/first --teacher build/models/neural \
		--raw fiction --raw news --raw chat --raw kyoto-wiki --characters 700000 -o build/taught
	$(BIN)/iida-cache neural finetune build/taught --model one-pass --preset recurrent --start build/first --seed 1 \
		-o build/student
	$(BIN)/iida-cache neural finetune build/data $(STRETCH) --start build/student --seed 2 --updates 1200 -o build/labelled
	$(BIN)/iida-cache neural prepare kwdlc wac knbc --encoder build/data --cache entity:10 --folds 4 -o build/people
	$(BIN)/iida-cache neural finetune build/people $(STRETCH) --start build/labelled --seed 3 --updates 250 -o build/last
	$(BIN)/iida-cache neural export build/last $(LABELLED) -o models/neural
	$(SHARE)

.venv/core: setup.cfg
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -e .
	touch $@

.venv/dev: .venv/core
	$(BIN)/python -m pip install -q -e ".[dev]"
	touch $@

.venv/neural: .venv/dev
	$(BIN)/python -m pip install -q -e ".[neural,onnx]"
	touch $@
