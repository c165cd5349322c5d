"""Which models ship, and where their files lie."""

from pathlib import Path

ROOT = Path(__file__).parent
RESULTS = ROOT / "results"

DATASETS = ("beauty", "sports", "toys")
TOKENIZERS = ("rq-kmeans", "rq-vae")
SETTINGS = tuple((dataset, tokenizer) for dataset in DATASETS for tokenizer in TOKENIZERS)
"""The six settings of the beam-search paper."""

EARLY = ("beauty", "rq-kmeans-early")
"""The Beauty RQ-KMeans run as it stood after EARLY_EPOCH epochs: a weaker model."""
EARLY_EPOCH = 2


def model_folder(dataset: str, tokenizer: str) -> Path:
    if (dataset, tokenizer) not in (*SETTINGS, EARLY):
        raise ValueError(
            f"no model ships for {(dataset, tokenizer)}: choose one of {DATASETS} with one of "
            f"{TOKENIZERS}, or {EARLY}"
        )
    return ROOT / dataset / tokenizer
