"""Which study runs on which model."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch

from recsight import data
from recsight.experiments.beam import studies
from recsight.experiments.beam.figures import Setting
from recsight.experiments.runs import Row, Run
from recsight.pretrained.files import EARLY, SETTINGS
from recsight.tiger_files import read_description


def plan(models: Path, setting: Setting) -> list[Run]:
    """The runs for the model in MODELS/DATASET/TOKENIZER. Without rows, only replay is left."""
    dataset, tokenizer = setting
    folder = models / dataset / tokenizer
    model = read_description(folder)
    configuration = {"model": model["config"], "weights": model["sha256"], "seed": studies.SEED}

    def run(study: str, measure: Callable[[], list[Row]], **more: object) -> Run:
        labels = {"study": study, "dataset": dataset, "tokenizer": tokenizer}
        return Run(labels, configuration | more, measure)

    runs = [run("replay", partial(studies.replaying, folder))]
    if not data.available(dataset):
        return runs
    with_rows = partial(run, histories=data.load(dataset).sequence_hash)
    # Following the true item takes a real beam for every user: do it in full where lessons show it.
    followed = ["Beam-50", "Front-151", "Beam-100"] if setting == SETTINGS[0] else ["Beam-50"]
    runs.append(with_rows("decoding", partial(studies.decoding, folder, dataset, followed)))
    if dataset == "sports":
        runs.append(with_rows("long-outputs", partial(studies.long_outputs, folder, dataset)))
    if setting != EARLY:
        measure = partial(studies.timing, folder, dataset)
        runs.append(with_rows("timing", measure, threads=torch.get_num_threads()))
    return runs
