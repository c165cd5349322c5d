import hashlib
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

from recsight import bpr, data
from recsight.bpr.config import PARTS

QUICK = {"dim": 16, "batch_size": 512, "epochs": 2, "validate_every": 1, "learning_rate": 0.02}


def run(dataset, backbone, folder=None, on_epoch=None, **changes):
    if backbone == "gru4rec":
        changes = {"hidden": 32, "layer_pace": 1} | changes
    config = bpr.preset(backbone, **QUICK | changes)
    return bpr.train(
        dataset, config, folder=folder, on_epoch=on_epoch, device="cpu", progress=False
    )


def fingerprint(model):
    weights = model.encoder.state_dict().values()
    return hashlib.sha256(b"".join(weight.numpy().tobytes() for weight in weights)).hexdigest()


def recall(model):
    return model.evaluate("test")["recall@10"].mean()


@pytest.mark.parametrize("backbone", bpr.BACKBONES)
def test_every_backbone_learns_and_survives_saving(toy, backbone, tmp_path):
    model = run(toy, backbone, epochs=20, validate_every=10, batch_size=256)
    # Propagation alone finds neighbours, so an untrained graph model is well above chance.
    assert recall(model) > max(0.6, recall(bpr.Model(toy, model.config)) + 0.2)
    model.save(tmp_path)
    loaded = bpr.load(tmp_path, toy, "cpu")
    assert np.array_equal(loaded.recommend("test"), model.recommend("test"))
    assert loaded.history.equals(model.history)


@pytest.mark.parametrize("synthetic", list(PARTS["synthetic"])[1:])
def test_lambda_zero_is_exactly_the_base_run(toy, synthetic):
    shared = {"backbone": "ngcf", "sampler": "mixgcf", "epochs": 1}  # both draw random numbers
    base = fingerprint(run(toy, **shared))
    assert fingerprint(run(toy, **shared, synthetic=synthetic, strength=0)) == base
    assert fingerprint(run(toy, **shared, synthetic=synthetic, strength=0.5)) != base


@pytest.mark.parametrize(
    ("backbone", "parts", "changes"),
    [
        (
            "mf",
            {},
            {
                "dim": 8,
                "batch_size": 99,
                "learning_rate": 0.1,
                "l2": 0.5,
                "seed": 1,
                "split_seed": 1,
            },
        ),
        ("lightgcn", {}, {"layers": 1, "l2": 0.5}),
        ("ngcf", {}, {"layers": 1, "dropout": 0.6, "l2": 0.5, "layer_pace": 3}),
        ("gru4rec", {}, {"layers": 1, "dropout": 0.6, "hidden": 8, "max_length": 2}),
        ("sasrec", {}, {"layers": 1, "dropout": 0.1, "hidden": 8, "heads": 1, "max_length": 2}),
        ("cl4srec", {}, {"contrast": 0.9, "crop": 0.9, "mask": 0.9, "reorder": 0.9}),
        ("dns", {}, {"candidates": 3}),
        ("mixgcf", {}, {"candidates": 3}),
        ("ahns", {"beta": 0.1}, {"candidates": 3, "alpha": 9, "beta": 0}),
        ("mf", {"synthetic": "adaptive"}, {"steps": 9, "schedule": "steep", "omega": 2, "k": 9}),
        (
            "mf",
            {"synthetic": "noised-positive"},
            {"steps": 9, "schedule": "steep", "omega": 2, "k": 9},
        ),
    ],
)
def test_each_setting_changes_the_result(toy, backbone, parts, changes):
    base = fingerprint(run(toy, backbone, epochs=1, **parts))
    for name, value in changes.items():
        assert fingerprint(run(toy, backbone, epochs=1, **parts | {name: value})) != base, name


def test_test_items_reach_no_sequential_checkpoint(toy, dataset_of):
    relabelled = dataset_of([[*sequence[:-1], 0] for sequence in toy.sequences])
    assert fingerprint(run(relabelled, "sasrec")) == fingerprint(run(toy, "sasrec"))


def test_held_out_items_reach_no_graph_or_sampler(toy, monkeypatch):
    wanted = fingerprint(run(toy, "mixgcf", epochs=1))
    split = data.random_split(toy)
    relabelled = replace(split, validation=split.validation[::-1], test=split.test[::-1])
    monkeypatch.setattr(data, "random_split", lambda *_: relabelled)
    assert fingerprint(run(toy, "mixgcf", epochs=1)) == wanted


def test_test_items_do_not_decide_when_to_stop(toy, monkeypatch):
    wanted = fingerprint(run(toy, "mf", epochs=99, patience=2))
    split = data.random_split(toy)
    monkeypatch.setattr(data, "random_split", lambda *_: replace(split, test=split.test[::-1]))
    assert fingerprint(run(toy, "mf", epochs=99, patience=2)) == wanted


def test_training_stops_early_and_returns_the_best_epoch(toy):
    snapshots = []
    model = run(
        toy, "mf", epochs=99, patience=3, on_epoch=lambda m, _: snapshots.append(fingerprint(m))
    )
    recalls = model.history.validation_recall
    assert len(recalls) == model.best_epoch + 3 < 99
    assert fingerprint(model) == snapshots[recalls.argmax()]
    assert model.evaluate()["recall@10"].mean() == recalls.max()


def test_history_shows_what_the_lessons_teach(toy):
    easy = run(toy, "mf", epochs=10, batch_size=128).history
    hard = run(toy, "mf", epochs=10, batch_size=128, sampler="dns").history
    assert easy.gradient_weight.iloc[-1] < easy.gradient_weight.iloc[0] / 4
    assert hard.gradient_weight.iloc[-1] > 2 * easy.gradient_weight.iloc[-1]
    assert hard.false_negative_rate.mean() > 2 * easy.false_negative_rate.mean() > 0

    model = run(toy, "mf", synthetic="adaptive", steps=20, epochs=4, validate_every=3)
    counts = np.stack(model.history.step_counts)
    assert counts.shape == (4, 21) and not counts[:, :10].any()
    assert (counts.sum(axis=1) == len(model.task.seen.items)).all()
    assert model.history.denoiser_loss[3] < 0.7 * model.history.denoiser_loss[0]
    assert model.history.validation_recall.isna().tolist() == [True, True, False, False]


def test_a_resumed_run_equals_an_unbroken_one(toy, tmp_path):
    def interrupt(model, epoch):
        if epoch.epoch == 2:
            raise KeyboardInterrupt

    settings = {"synthetic": "adaptive", "epochs": 4}
    with pytest.raises(KeyboardInterrupt):
        run(toy, "sasrec", tmp_path, interrupt, **settings)
    trained = []
    resumed = run(toy, "sasrec", tmp_path, lambda _, e: trained.append(e.epoch), **settings)
    unbroken = run(toy, "sasrec", **settings)
    assert trained == [3, 4]
    assert resumed.history.loss.equals(unbroken.history.loss)
    assert fingerprint(resumed) == fingerprint(unbroken)


def test_another_runs_folder_is_not_overwritten(toy, tmp_path):
    run(toy, "mf", tmp_path)
    with pytest.raises(ValueError, match="different seed"):
        run(toy, "mf", tmp_path, seed=1)
    (tmp_path / "resume.safetensors").unlink()
    with pytest.raises(ValueError, match="already holds a model"):
        run(toy, "mf", tmp_path, seed=1)


def test_another_process_trains_the_same_weights(tmp_path):
    code = (
        "import sys, torch; from recsight import bpr, data;"
        f"torch.set_num_threads({torch.get_num_threads()});"
        f"config = bpr.preset('mixgcf', synthetic='adaptive', **{QUICK | {'epochs': 1}});"
        "bpr.train(data.practice_shop(), config, folder=sys.argv[1], device='cpu')"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True, capture_output=True)
    shop = data.practice_shop()
    here = run(shop, "mixgcf", synthetic="adaptive", epochs=1)
    assert fingerprint(bpr.load(tmp_path, shop, "cpu")) == fingerprint(here)


def test_training_leaves_the_callers_random_state_alone(toy):
    before = torch.get_rng_state()
    run(toy, "ngcf", synthetic="adaptive")
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize("backbone", ["dns", "cl4srec"])
def test_a_user_with_every_item_and_one_item_histories(dataset_of, backbone, monkeypatch):
    sequences = [[0, 1, 2, 3, 4, 0, 1], [0, 1, 2], [1, 2, 3, 4]]
    rows = [np.array(items, dtype=int) for items in ([0, 1, 2, 3, 4], [0], [1, 2], [], [1], [3])]
    monkeypatch.setattr(
        data, "random_split", lambda *_: data.RandomSplit(rows[:3], *[rows[3:]] * 2)
    )
    model = run(dataset_of(sequences, n_items=5), backbone)
    assert np.isfinite(model.history.loss).all() and np.isfinite(model.vectors()[0]).all()
    assert (model.recommend(k=3)[0] == -1).all()


def test_data_with_no_training_pair_is_refused(dataset_of):
    with pytest.raises(ValueError, match="nothing to train on"):
        run(dataset_of([[0, 1, 2]]), "sasrec")


@pytest.mark.parametrize("synthetic", ["none", "adaptive"])
def test_a_non_finite_loss_stops_the_run(toy, synthetic):
    with pytest.raises(FloatingPointError, match="learning rate"):
        run(toy, "mf", learning_rate=1e30, synthetic=synthetic)


def test_huge_margins_stay_finite(toy):
    loud = run(toy, "mf", synthetic=lambda users, *_: 1e4 * users / users.square().sum(1, True))
    assert loud.history.loss.between(1e3, 1e4).all()


def test_loading_checks_the_data_and_the_files(toy, dataset_of, tmp_path):
    run(toy, "lightgcn").save(tmp_path)
    with pytest.raises(ValueError, match="other items"):
        bpr.load(tmp_path, dataset_of(toy.sequences, n_items=241))
    with pytest.raises(ValueError, match="other histories"):
        bpr.load(tmp_path, dataset_of(toy.sequences[::-1]))
    (tmp_path / "model.safetensors").write_bytes(b"cut off")
    with pytest.raises(ValueError, match="damaged"):
        bpr.load(tmp_path, toy)


class TwoTables(bpr.Encoder):
    def __init__(self, task, config):
        super().__init__(task, config)
        self.users = torch.nn.Parameter(0.01 * torch.randn(task.n_users, config.dim))
        self.items = torch.nn.Parameter(0.01 * torch.randn(task.n_items, config.dim))

    def forward(self, batch):
        return bpr.Encoding(self.users[batch.users], self.items)


def second_hardest(pairs):
    candidates = pairs.draw(4)
    second = pairs.scores(candidates).topk(2).indices[:, 1:]
    return bpr.Negatives(candidates.gather(1, second)[:, 0])


def midpoint(users, positives, negatives):
    return (positives + negatives) / 2


def test_readers_can_plug_in_all_three_parts(toy, tmp_path):
    parts = {"encoder": TwoTables, "sampler": second_hardest, "synthetic": midpoint}
    model = run(toy, "mf", tmp_path, epochs=12, batch_size=256, **parts)
    assert recall(model) > 0.6
    with pytest.raises(ValueError, match="pass it as encoder="):
        bpr.load(tmp_path, toy)
    assert fingerprint(bpr.load(tmp_path, toy, "cpu", **parts)) == fingerprint(model)


@pytest.mark.parametrize(
    ("part", "message"),
    [
        ({"sampler": lambda pairs: bpr.Negatives(pairs.positives)}, "own training item"),
        ({"sampler": lambda pairs: pairs.draw(1)}, "must return bpr.Negatives"),
        ({"synthetic": lambda users, *_: users[0]}, "tensor of shape"),
        ({"encoder": torch.nn.Identity}, "subclass of bpr.Encoder"),
    ],
)
def test_a_faulty_part_is_named(toy, part, message):
    with pytest.raises(ValueError, match=message):
        run(toy, "mf", **part)
