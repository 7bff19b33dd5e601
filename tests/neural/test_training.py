import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load, save_file

from iida_cache import ModelError, UsageError
from iida_cache.batching import by_length
from iida_cache.neural.konno2021.inputs import Context
from iida_cache.neural.konno2021.networks import AS, ASPzero, Pzero
from iida_cache.training.neural import loop as trainer
from iida_cache.training.neural.hyperparameters import Hyperparameters, preset
from iida_cache.training.neural.konno2021 import PzeroTask, divergence
from iida_cache.training.neural.loop import shuffled_batches
from iida_cache.training.neural.prepared import pretrained_of
from iida_cache.training.neural.runs import Run, state_of

SHORT = Hyperparameters(6, 4, 1e-3, checks=3)


@pytest.fixture
def data(data):
    """So few documents that a run spans several passes; and no linear model, which would take long to write."""
    return replace(data, train=data.train[:2], dev=data.train[:2], base={})


@pytest.mark.parametrize(
    ("objective", "updates"), [("pzero", 60), ("cloze", 400), ("as", 80), ("as-pzero", 120), ("one-pass", 80)]
)
def test_each_objective_overfits_a_few_examples(data, tmp_path, objective, updates):
    few = replace(data, raw=data.raw[:1] * 6)
    recipe = Hyperparameters(updates, 30, 5e-3, 5e-3, dropout=0, checks=1)
    assert Run(few, objective, replace(recipe, updates=1))(tmp_path / "before").best < 70
    assert Run(few, objective, recipe)(tmp_path / "after").best == 100


@pytest.mark.parametrize("objective", ["cloze", "as-pzero", "one-pass"])
def test_a_stopped_run_resumes_to_the_same_weights(data, tmp_path, objective):
    Run(data, objective, SHORT)(tmp_path / "whole")
    stops = 0
    while not Run(data, objective, SHORT)(tmp_path / "pieces", minutes=0).finished:
        stops += 1
    assert stops == SHORT.updates - 1
    assert pretrained_of(tmp_path / "pieces").weights == pretrained_of(tmp_path / "whole").weights
    assert not state_of(tmp_path / "pieces").exists()


def test_a_killed_run_resumes_from_its_last_save(data, tmp_path, monkeypatch):
    def kill(line):
        if line.startswith("Update 4"):
            raise KeyboardInterrupt

    monkeypatch.setattr(trainer, "_SAVE_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        Run(data, "as", SHORT, report=kill)(tmp_path / "killed")
    with pytest.raises(ModelError, match="a run whose context was full"):
        Run(data, "as", SHORT, context=Context.COMPRESS)(tmp_path / "killed")
    lines = []
    Run(data, "as", SHORT, report=lines.append)(tmp_path / "killed")
    Run(data, "as", SHORT)(tmp_path / "whole")
    Run(data, "as", replace(SHORT, seed=1))(tmp_path / "other")
    killed, whole, other = (pretrained_of(tmp_path / name).weights for name in ("killed", "whole", "other"))
    assert "Resuming after update 3" in lines
    assert killed == whole != other


def test_a_finished_run_is_not_done_again(data, tmp_path):
    first, lines = Run(data, "as", SHORT)(tmp_path / "run"), []
    assert Run(data, "as", SHORT, report=lines.append)(tmp_path / "run") == first
    assert lines == [f"{tmp_path / 'run'} already holds this run"]
    assert Run(data, "as", replace(SHORT, updates=3))(tmp_path / "run").update == 3


@pytest.mark.parametrize("objective", ["pzero", "as-pzero", "one-pass"])
@pytest.mark.parametrize("updates", [1, 2])
def test_divergence_names_the_option(data, tmp_path, objective, updates):
    with pytest.raises(ModelError, match="try a lower --rate"):
        Run(data, objective, Hyperparameters(updates, 4, 1e30, checks=1))(tmp_path / "run")


def test_a_damaged_state_is_named(data, tmp_path):
    state_of(tmp_path / "run").write_bytes(b"half")
    with pytest.raises(ModelError, match=r"run\.resume is damaged"):
        Run(data, "as", SHORT)(tmp_path / "run")


def test_it_stops_early_with_the_best_weights(data, tmp_path):
    network = Pzero(data.pretrained)
    task, dev, seen = PzeroTask(network, data.raw, 64), trainer.Task(), []
    dev.score = lambda: seen.append(network.weights()) or [10, 30, 20, 25, 99][len(seen) - 1]
    progress = trainer.TrainingLoop(task, dev, replace(SHORT, checks=6, patience=2), tmp_path / "state")()
    assert (progress.update, progress.best_update, progress.best, progress.finished) == (4, 2, 30, True)
    assert all(torch.equal(each, seen[1][name]) for name, each in network.weights().items())


def test_accumulated_gradients_equal_those_of_one_batch(data, tmp_path, monkeypatch):
    def gradient(tokens):
        torch.manual_seed(0)
        task, found = PzeroTask(network := Pzero(data.pretrained), data.raw, 64), []
        monkeypatch.setattr(torch.optim.AdamW, "step", lambda _: found.append(network.bilinear.mask.weight.grad))
        trainer.TrainingLoop(task, task, replace(SHORT, updates=1, tokens=tokens), tmp_path / "state")()
        return found[0]

    whole = gradient(4096)
    assert (gradient(1) - whole).norm() < 0.05 * whole.norm()  # bf16


def test_as_pzero_starts_from_the_pretrained_bilinear_weights(data, tmp_path):
    Run(data, "pzero", SHORT)(tmp_path / "pzero")
    start = pretrained_of(tmp_path / "pzero")
    Run(data, "as-pzero", Hyperparameters(1, 4, 1e-9, 1e-9, seed=1), start)(tmp_path / "tuned")
    before, after = (load(each.weights)["bilinear.token.weight"] for each in (start, pretrained_of(tmp_path / "tuned")))
    assert torch.allclose(before, after, atol=1e-6)
    assert "bilinear.token.weight" not in AS(start).weights()


def test_a_head_learns_at_the_same_rate_whether_it_was_pretrained_or_not(data, tmp_path):
    Run(data, "pzero", SHORT)(tmp_path / "pzero")
    for name, start in (("fresh", data.pretrained), ("pretrained", pretrained_of(tmp_path / "pzero"))):
        torch.manual_seed(0)
        before = ASPzero(start).bilinear.token.weight
        Run(data, "as-pzero", Hyperparameters(1, 4, 1e-9, 0.01), start)(tmp_path / name)
        after = ASPzero(pretrained_of(tmp_path / name)).bilinear.token.weight
        assert (after - before).abs().max().item() == pytest.approx(0.01, rel=0.01)  # Adam's first step


@pytest.mark.parametrize("marker", [False, True])
def test_the_paper_s_as_pzero_has_no_marker(data, tmp_path, marker):
    Run(data, "as-pzero", replace(SHORT, marker=marker))(tmp_path / "run")
    assert ASPzero.trained(pretrained_of(tmp_path / "run")).predicate.weight.any() == marker


def test_a_resume_file_from_before_the_marker_goes_on(data, tmp_path):
    Run(data, "as-pzero", replace(SHORT, marker=False))(tmp_path / "run", minutes=0)
    with safe_open(state := state_of(tmp_path / "run"), "pt") as stored:
        tensors = {key: stored.get_tensor(key).clone() for key in stored.keys() if "predicate" not in key}  # noqa: SIM118
        about, later = stored.metadata(), ("weight_decay", "unknown", "marker", "recurrent")
    about["run"] = json.dumps({name: each for name, each in json.loads(about["run"]).items() if name not in later})
    save_file(tensors, state, about)
    lines = []
    assert Run(data, "as-pzero", SHORT, report=lines.append)(tmp_path / "run").finished
    assert "Resuming after update 1" in lines


def test_a_checkpoint_without_its_heads_is_refused(data):
    with pytest.raises(ModelError, match="the weights lack exophora"):
        AS.trained(data.pretrained)


def test_lack_of_memory_names_the_option(data, tmp_path):
    def exhausted(rows, rng):
        raise torch.OutOfMemoryError

    task = PzeroTask(Pzero(data.pretrained), data.raw, 64)
    task.loss = exhausted
    with pytest.raises(ModelError, match="try --tokens 8192"):
        trainer.TrainingLoop(task, task, SHORT, tmp_path / "state")()


def test_the_loss_is_kl_from_a_uniform_target():
    probability, right = torch.tensor([[0.5, 0.25, 0.25], [0.1, 0.1, 0.8]]), torch.tensor([[0, 1, 1], [0, 0, 0]])
    assert divergence(probability.log(), right).item() == pytest.approx(np.log(2))


def test_batches_hold_rows_of_like_length():
    lengths = np.array([9, 2, 30, 3, 8, 2])
    assert [each.tolist() for each in by_length(lengths, 18)] == [[2], [0, 4], [3, 1, 5]]
    updates = shuffled_batches(np.arange(6), lengths, np.ones(6, int), 2, np.random.default_rng(0))
    assert sorted(lengths[each].tolist() for each in updates) == [[2, 2], [3, 8], [9, 30]]


def test_the_rate_warms_up_and_decays():
    recipe = Hyperparameters(6, 1, 1, warmup=1 / 3)
    assert [recipe.schedule(n) for n in range(1, 7)] == [0.5, 1, 1, 0.75, 0.5, 0.25]
    assert [preset("paper", "pzero").schedule(n) for n in (2500, 5000, 20_000)] == [0.5, 1, 0.5]


def test_bad_settings_are_named():
    with pytest.raises(UsageError, match="choose gpu or small or recurrent"):
        preset("paper", "one-pass")
    with pytest.raises(UsageError, match="rate must be above 0"):
        preset("small", "as", rate=float("nan"))


@pytest.mark.parametrize(("allowed", "asked", "threads"), [(2, "", 2), (8, "", 4), (2, "4", 4)])
def test_torch_keeps_to_the_cores_that_the_process_is_allowed(data, monkeypatch, request, allowed, asked, threads):
    request.addfinalizer(lambda: torch.set_num_threads(1))
    monkeypatch.setattr("joblib.cpu_count", lambda: allowed)
    monkeypatch.setenv("OMP_NUM_THREADS", asked)
    torch.set_num_threads(4)
    AS(data.pretrained)
    assert torch.get_num_threads() == threads
