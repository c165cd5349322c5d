import subprocess
import sys

import numpy as np
import pytest

from recsight import data, pretrained
from recsight.pretrained.files import model_folder
from recsight.search import exact_top_k, record
from recsight.semantic_ids import usage
from recsight.tiger import Tiger, TigerConfig, evaluate
from recsight.tiger_files import read_description

USERS = {"beauty": 22_363, "sports": 35_598, "toys": 19_412}
FLOORS = {"beauty": 0.0648, "sports": 0.035, "toys": 0.064}
MODELS = (*pretrained.SETTINGS, pretrained.EARLY)


def rows_of(name):
    if not data.available(name):
        pytest.skip(f"the {name} rows are not on disk")
    return data.load(name)


def recorded(dataset, tokenizer, schedule, measure):
    rows = pretrained.results("beam").set_index(["dataset", "tokenizer", "schedule", "measure"])
    return rows["value"].sort_index().loc[dataset, tokenizer, schedule, measure].item()


@pytest.mark.parametrize("setting", MODELS)
def test_recordings_cover_every_user_and_hold_no_items(setting):
    for split in ("validation", "test"):
        recording = pretrained.recording(*setting, split=split)
        assert len(recording) == USERS[setting[0]]
        assert recording.items is None and recording.tokens is None


@pytest.mark.parametrize("setting", MODELS)
def test_replay_agrees_with_the_real_beam_over_all_users(setting):
    replayed = pretrained.recording(*setting).replay((50, 50, 50, 10)).search_recall
    real = recorded(*setting, "Beam-50", "share of the exact top 10")
    assert replayed == pytest.approx(real, abs=2e-5)


@pytest.mark.parametrize("setting", MODELS)
def test_shipped_weights_reproduce_their_recordings(setting):
    histories = data.leave_one_out(rows_of(setting[0])).test.histories[:32]
    tiger = pretrained.tiger(*setting)
    fresh = record(tiger.scorer(histories), tiger.catalog, range(32))
    shipped = pretrained.recording(*setting)[:32]
    # Another processor rounds differently, which can swap a near tie.
    same = fresh.replay((5, 5, 5, 10)).fell_rank == shipped.replay((5, 5, 5, 10)).fell_rank
    assert same.mean() > 0.98


@pytest.mark.parametrize("setting", pretrained.SETTINGS)
def test_the_default_recipe_made_each_model_on_well_used_codebooks(setting):
    assert TigerConfig(**read_description(model_folder(*setting))["config"]) == TigerConfig()
    assert usage(pretrained.catalog(*setting).codes[:, :3], 256)["share used"].min() >= 0.8


@pytest.mark.parametrize("name", pretrained.DATASETS)
def test_recorded_accuracy_meets_its_floor(name):
    recalls = [recorded(name, kind, "Beam-50", "recall@10") for kind in pretrained.TOKENIZERS]
    assert max(recalls) >= FLOORS[name]
    assert min(recalls) >= 0.85 * max(recalls)


def test_the_beauty_model_is_accurate_on_real_users():
    beauty = rows_of("beauty")
    sample = data.Dataset("sample", beauty.sequences[::20], beauty.items)
    assert evaluate(pretrained.tiger(), sample, width=20)["recall@10"] > 0.05


def test_simulated_shoppers_get_confident_recommendations_without_rows(monkeypatch, tmp_path):
    monkeypatch.setenv("RECSIGHT_DATA", str(tmp_path))
    tiger = pretrained.tiger("beauty", "rq-vae")
    ranking = exact_top_k(tiger.scorer(tiger.simulate_shoppers(8)), tiger.catalog, range(8))
    assert ranking.scores.mean() > np.log(20 / len(tiger.catalog))


def test_other_rows_under_a_shipped_name_are_refused(monkeypatch, tmp_path):
    monkeypatch.setenv("RECSIGHT_DATA", str(tmp_path))
    shop = data.practice_shop()
    data.save(data.Dataset("beauty", shop.sequences, shop.items))
    with pytest.raises(ValueError, match="another item list"):
        pretrained.tiger("beauty")
    assert isinstance(pretrained.tiger("toys"), Tiger)


def test_items_under_one_first_token_have_close_vectors():
    vectors, first = pretrained.item_vectors(), pretrained.catalog().codes[:, 0]
    centres = np.stack([vectors[first == token].mean(axis=0) for token in range(256)])
    assert ((vectors - centres[first]) ** 2).sum() < 0.6 * (vectors**2).sum()
    assert len(pretrained.token_labels()) == 256


def test_unknown_names_list_the_choices():
    with pytest.raises(ValueError, match="rq-kmeans"):
        pretrained.recording("beauty", "kmeans")
    with pytest.raises(ValueError, match="beam"):
        pretrained.results("other")


def test_replaying_and_reading_tables_never_import_torch():
    program = """
import sys
from recsight import pretrained
from recsight.experiments.beam import tables
pretrained.recording().replay((50, 50, 50, 10)), pretrained.catalog(), pretrained.trees()
tables(pretrained.results("beam"))
sys.exit("torch" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
