"""What is compared with what: the variants, the values tried for each, and the studies."""

from collections.abc import Collection, Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple

DATASETS = ("beauty", "toys", "sports", "yelp")
NAMES = {
    name.lower(): name
    for name in ("NGCF", "LightGCN", "MixGCF", "AHNS", "GRU4Rec", "SASRec", "CL4SRec")
}
BACKBONES = tuple(NAMES)
SEQUENTIAL = ("gru4rec", "sasrec", "cl4srec")
SEEDS = (0, 1, 2)  # on Beauty; the other data sets get the first
STUDIES = ("main", "rules", "lambda", "controls", "patience")

STUDIED_BY_THE_PAPER = ("ngcf", "gru4rec")
CONTROLLED = (*STUDIED_BY_THE_PAPER, "mixgcf")
OTHER_RULES = ("random", "fixed", "mixed")
CONTROLS = ("noise", "regularised", "noised-positive", "interpolation", "adaptive-steep")
PATIENT = {"none-patient": "none", "adaptive-patient": "adaptive"}  # twins that stop later
VARIANTS = ("none", "adaptive", *OTHER_RULES, *CONTROLS, *PATIENT)

LONG_PATIENCE = 48  # four times the preset's, since GRU4Rec's base has long flat stretches
LAMBDAS = (0.1, 0.3, 0.8)
SWEPT_LAMBDAS = (0.1, 0.3, 0.5, 0.8, 1.0)  # with the base run, which is lambda = 0
L2S = {  # as many values as ADAR gets for lambda
    "ngcf": (1e-3, 3e-3, 1e-2, 3e-2, 1e-1),
    "gru4rec": (1e-3, 3e-3, 1e-2, 3e-2, 1e-1),
    "mixgcf": (1e-3, 2e-3, 5e-3),
}


class Cell(NamedTuple):
    """One run that is scored on the test users."""

    dataset: str
    backbone: str
    variant: str
    seed: int


class Tuning(NamedTuple):
    """The setting that is chosen on Beauty's validation users, by trials of `variant`."""

    variant: str
    setting: str
    values: tuple[float, ...]


def select(studies: Iterable[str] = STUDIES, **wanted: Collection[str | int]) -> list[Cell]:
    """The studies' cells, Beauty's first. `wanted` narrows any field of `Cell`."""
    chosen = {
        cell: None
        for study in studies
        for cell in cells(study)
        if all(not values or getattr(cell, field) in values for field, values in wanted.items())
    }
    if not chosen:
        raise ValueError(
            "no run of these studies fits that choice: beyond Beauty there is only the main "
            f"table with seed 0, and the other variants are for {', '.join(CONTROLLED)}"
        )
    return sorted(chosen, key=lambda cell: (DATASETS.index(cell.dataset), cell.seed))


def cells(study: str) -> Iterator[Cell]:
    backbones, variants = {
        "main": (BACKBONES, ()),
        "rules": (STUDIED_BY_THE_PAPER, OTHER_RULES),
        "lambda": (STUDIED_BY_THE_PAPER, ()),
        "controls": (CONTROLLED, CONTROLS),
        "patience": (("gru4rec",), tuple(PATIENT)),
    }[study]
    samples = [("beauty", seed) for seed in (SEEDS[:1] if study == "lambda" else SEEDS)]
    if study == "main":
        samples += [(dataset, SEEDS[0]) for dataset in DATASETS[1:]]
    for (dataset, seed), variant, backbone in product(
        samples, ("none", "adaptive", *variants), backbones
    ):
        yield Cell(dataset, backbone, variant, seed)


def tuning(backbone: str, variant: str) -> Tuning | None:
    if PATIENT.get(variant, variant) == "none":
        return None
    if variant == "regularised":
        return Tuning(variant, "l2", L2S[backbone])
    if variant in CONTROLS:
        return Tuning(variant, "strength", LAMBDAS)
    swept = backbone in STUDIED_BY_THE_PAPER
    return Tuning("adaptive", "strength", SWEPT_LAMBDAS if swept else LAMBDAS)


def changes(backbone: str, variant: str) -> dict[str, Any]:
    """How a variant differs from the backbone's preset, before tuning."""
    if variant in PATIENT:
        return changes(backbone, PATIENT[variant]) | {"patience": LONG_PATIENCE}
    # The preset's L2 lifts GRU4Rec far above the paper's base, which would hide what ADAR does
    # for a weak model. Every other preset is close to its published base.
    base = {"l2": 0.0} if backbone == "gru4rec" else {}
    if variant in ("none", "regularised"):
        return base
    if variant == "adaptive-steep":
        return base | {"synthetic": "adaptive", "schedule": "steep"}
    return base | {"synthetic": variant}
