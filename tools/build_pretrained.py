"""Rebuild the shipped TIGER files: python tools/build_pretrained.py FOLDER [SETTING...]

A setting is written like beauty/rq-kmeans. This needs the 'text' extra, and Sports' shipped codes
need item keywords that the Amazon download lacks. Finished files in FOLDER are kept, so a killed
build resumes. Copy FOLDER's contents over course/recsight/pretrained/ to ship them.
"""

import sys
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from recsight import data
from recsight.arrays import Floats, Ints
from recsight.experiments.beam.models import train_setting
from recsight.pretrained import SETTINGS
from recsight.pretrained.items import LABELS_FORMAT
from recsight.search import score_trees
from recsight.semantic_ids import item_vectors, quantize
from recsight.storage import replacing
from recsight.tiger import Tiger

TREES = 24


def vectors_for(root: Path, dataset: data.Dataset) -> Floats:
    """Rounded as they ship, so that the shipped vectors give the shipped codes."""
    path = root / dataset.name / "vectors.safetensors"
    if not path.exists():
        with replacing(path) as scratch:
            vectors = item_vectors(dataset, "sentence").astype(np.float16, order="C")
            save_file({"vectors": vectors}, scratch)
    return load_file(path)["vectors"]


def write_labels(folder: Path, dataset: data.Dataset, codes: Ints) -> None:
    category = dataset.items["categories"].str.split(" > ").str[-1]
    commonest = category.groupby(codes[:, 0]).agg(lambda names: names.mode()[0])
    labels = commonest.reindex(range(codes[:, 0].max() + 1), fill_value="").tolist()
    LABELS_FORMAT.write_json(folder / "labels.json", {"labels": labels})


def write_trees(folder: Path, dataset: data.Dataset) -> None:
    tiger, histories = Tiger.load(folder, dataset), data.leave_one_out(dataset).test.histories
    users = np.random.default_rng(0).choice(len(histories), TREES, replace=False)
    score_trees(tiger.scorer(histories), tiger.catalog, users).save(folder / "trees.npz")


def build(root: Path, name: str, tokenizer: str) -> None:
    dataset, folder = data.load(name), root / name / tokenizer
    codes = quantize(vectors_for(root, dataset), tokenizer).semantic_ids()
    write_labels(folder, dataset, codes)
    train_setting(root, name, tokenizer, codes)
    if (name, tokenizer) == SETTINGS[0]:
        write_trees(folder, dataset)


if __name__ == "__main__":
    for setting in [text.split("/") for text in sys.argv[2:]] or SETTINGS:
        build(Path(sys.argv[1]), *setting)
