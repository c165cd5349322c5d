import json
import subprocess
import sys
from dataclasses import fields, replace

import numpy as np
import pytest
import torch

from recsight import data, metrics
from recsight.tiger import Tiger, TigerConfig, evaluate, train
from recsight.tiger.batches import shuffled_batches, windows_by_length


def weights(tiger):
    return torch.cat([parameter.flatten() for parameter in tiger.network.parameters()])


def test_training_beats_popularity_and_an_untrained_model_does_not(trained, shop, codes, small):
    split = data.leave_one_out(shop)
    popular = np.argsort(-np.bincount(np.concatenate(split.train)))[:10]
    ranked = np.tile(popular, (len(split.train), 1))
    bar = 1.5 * metrics.recall(ranked, split.test.targets).mean()
    assert evaluate(trained, shop, width=10)["recall@10"] > bar
    assert evaluate(Tiger.untrained(shop, codes, small), shop, width=10)["recall@10"] < bar


def test_every_item_but_a_users_first_is_a_target_once():
    sequences = [np.arange(47), np.arange(100, 103), np.array([200]), np.arange(300, 321)]
    batches = shuffled_batches(windows_by_length(sequences, history=20), batch_size=8)
    targets = torch.cat([batch[:, 1:].flatten() for batch in batches])
    assert sorted(targets.tolist()) == np.concatenate([s[1:] for s in sequences]).tolist()
    assert all((batch.diff() == 1).all() and batch.shape[1] <= 21 for batch in batches)


def test_held_out_items_change_no_weight(corner_shop, codes, small):
    changed = [np.append(sequence[:-2], [0, 1]) for sequence in corner_shop.sequences]
    other = data.Dataset("other", changed, corner_shop.items)
    first, second = (train(d, codes, small, progress=False) for d in (corner_shop, other))
    assert torch.equal(weights(first), weights(second))


def test_an_interrupted_run_resumes_to_the_same_model(corner_shop, codes, small, tmp_path):
    def interrupt(tiger):
        if len(tiger.log) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(corner_shop, codes, small, folder=tmp_path, on_epoch=interrupt)
    with pytest.raises(ValueError, match="different seed"):
        train(corner_shop, codes, replace(small, seed=1), folder=tmp_path)
    epochs = []
    resumed = train(
        corner_shop, codes, small, folder=tmp_path, on_epoch=lambda t: epochs.append(len(t.log))
    )
    assert epochs == [3]
    assert torch.equal(weights(resumed), weights(train(corner_shop, codes, small)))
    assert torch.equal(weights(resumed), weights(Tiger.load(tmp_path)))


def test_a_finished_run_is_opened_and_never_overwritten(corner_shop, codes, small, tmp_path):
    first = train(corner_shop, codes, small, folder=tmp_path)
    again = train(corner_shop, codes, small, folder=tmp_path, on_epoch=pytest.fail)
    assert again.log == first.log
    with pytest.raises(ValueError, match="different semantic IDs"):
        train(corner_shop, codes[::-1], small, folder=tmp_path)
    assert torch.equal(weights(first), weights(Tiger.load(tmp_path)))


def test_each_setting_changes_the_result(corner_shop, codes, small):
    base = replace(small, epochs=1)
    losses = {None: train(corner_shop, codes, base).log[-1]["validation_loss"]}
    for field in fields(base):
        value = getattr(base, field.name)
        other = {"history": 2, "seed": 1}.get(field.name, 2 * value)
        config = replace(base, **{field.name: other})
        losses[field.name] = train(corner_shop, codes, config).log[-1]["validation_loss"]
    assert len(set(losses.values())) == len(losses), losses


@pytest.mark.parametrize(
    "setting", [{"epochs": 0}, {"epochs": 1.5}, {"width": 30}, {"dropout": 1}, {"seed": -1}]
)
def test_bad_settings_are_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        TigerConfig(**setting)


def test_unknown_settings_are_refused():
    with pytest.raises(TypeError, match="epoch"):
        TigerConfig(epoch=3)


def test_a_loss_that_is_not_finite_stops_the_run(corner_shop, codes, small):
    with pytest.raises(FloatingPointError, match="learning rate"):
        train(corner_shop, codes, replace(small, learning_rate=1e30))


def test_a_checkpoint_refuses_another_item_list(trained, shop, tmp_path):
    trained.save(tmp_path)
    renamed = data.Dataset(
        "renamed", shop.sequences, shop.items.assign(item_id=shop.items["item_id"] + "x")
    )
    for use in (lambda: Tiger.load(tmp_path, renamed), lambda: evaluate(trained, renamed)):
        with pytest.raises(ValueError, match="another item list"):
            use()


def test_damaged_and_newer_checkpoints_are_refused(trained, tmp_path):
    with pytest.raises(ValueError, match="not a checkpoint folder"):
        Tiger.load(tmp_path)
    trained.save(tmp_path)
    stored, described = tmp_path / "model.safetensors", tmp_path / "model.json"
    stored.write_bytes(stored.read_bytes()[:-10])
    with pytest.raises(ValueError, match=r"model\.safetensors is cut off"):
        Tiger.load(tmp_path)
    described.write_bytes(json.dumps(json.loads(described.read_bytes()) | {"version": 9}).encode())
    with pytest.raises(ValueError, match="version 9"):
        Tiger.load(tmp_path)


def test_the_command_gives_the_same_model_in_two_processes(corner_shop, tmp_path):
    clicks = tmp_path / "点击 log.csv"
    rows = [f"u{u},i{i},{t}" for u, s in enumerate(corner_shop.sequences) for t, i in enumerate(s)]
    clicks.write_text("\n".join(["user_id,item_id,timestamp", *rows]), encoding="utf-8")
    folders = [tmp_path / "one", tmp_path / "第二 run"]
    for folder in folders:
        command = ["train", "tiger", clicks, "--epochs", "2", "--width", "16", "--out", folder]
        done = subprocess.run([sys.executable, "-m", "recsight", *command], capture_output=True)
        assert done.returncode == 0, done.stderr
        assert b"recall@10" in done.stdout
        assert (folder / "loss.png").exists()
    assert len({(folder / "model.safetensors").read_bytes() for folder in folders}) == 1
