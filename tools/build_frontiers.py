"""Remake the schedule tuner's shipped curves: python tools/build_frontiers.py [SETTING...]

A setting is written like beauty/rq-kmeans. Run this whenever the shipped recordings change.
"""

import sys

from recsight import pretrained
from recsight.pretrained import frontiers
from recsight_widgets.schedule_tuner.curves import measure_curves


def build(dataset: str, tokenizer: str) -> None:
    test = pretrained.recording(dataset, tokenizer)
    validation = pretrained.recording(dataset, tokenizer, split="validation")
    curves = {k: measure_curves(test, validation, k, frontiers.MAX_BUDGET) for k in frontiers.KS}
    frontiers.save(dataset, tokenizer, curves)


if __name__ == "__main__":
    chosen = [text.split("/") for text in sys.argv[1:]]
    for setting in chosen or (*pretrained.SETTINGS, pretrained.EARLY):
        build(*setting)
