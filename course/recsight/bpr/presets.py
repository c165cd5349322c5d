"""Settings for each backbone, chosen on Beauty's validation users."""

from dataclasses import fields, replace
from typing import Any

from recsight.bpr.config import Config, require_choice

_LIGHTGCN = Config(encoder="lightgcn", batch_size=8192, learning_rate=2e-2, l2=3e-3, patience=15)
_HARD = replace(_LIGHTGCN, batch_size=4096, learning_rate=1e-2, patience=5)
# For these, one validation costs as much as an epoch of training.
_NETWORK = Config(l2=1e-2, validate_every=4, patience=12)
_SEQUENTIAL = replace(_NETWORK, layers=2, steps=20, batch_size=1536, learning_rate=5e-3)
_SASREC = replace(_SEQUENTIAL, encoder="sasrec", dropout=0.5, layer_pace=0.02)
_PRESETS = {
    "mf": Config(batch_size=8192, learning_rate=1e-2, l2=6e-2, patience=15),
    "lightgcn": _LIGHTGCN,
    "ngcf": replace(_NETWORK, encoder="ngcf", dropout=0.1, batch_size=8192, learning_rate=5e-3),
    "dns": replace(_HARD, sampler="dns", candidates=16),
    "mixgcf": replace(_HARD, sampler="mixgcf", l2=2e-3),
    # The published beta, 0.1, aims at a score near 0, which under LightGCN is an easy negative.
    "ahns": replace(_HARD, sampler="ahns", beta=20, l2=5e-3),
    "gru4rec": replace(_SEQUENTIAL, encoder="gru4rec", hidden=256, dropout=0.2, layer_pace=0.2),
    "sasrec": _SASREC,
    "cl4srec": replace(_SASREC, encoder="cl4srec"),
}
BACKBONES = tuple(_PRESETS)

# Where the published settings for a data set differ from Beauty's.
_BY_DATASET: dict[tuple[str, str | None], dict[str, Any]] = {
    ("ahns", "sports"): {"alpha": 0.5},
    ("cl4srec", "toys"): {"mask": 0.7},
    ("cl4srec", "sports"): {"crop": 0.4},
    ("cl4srec", "yelp"): {"crop": 0.4, "mask": 0.7},
}


def preset(backbone: str, dataset: str | None = None, **changes: Any) -> Config:
    """A backbone's settings, with `changes`. A change that would have no effect is refused."""
    require_choice("backbone", backbone, BACKBONES)
    for name in changes:
        require_choice("setting", name, [field.name for field in fields(Config)])
    base = replace(_PRESETS[backbone], **_BY_DATASET.get((backbone, dataset), {}))
    config = replace(base, **changes)
    for name, value in changes.items():
        is_base_run = name == "strength" and value == 0
        if name not in config.settings() and value != getattr(base, name) and not is_base_run:
            raise ValueError(
                f"{name} has no effect with encoder {config.name_of('encoder')!r}, sampler "
                f"{config.name_of('sampler')!r} and synthetic {config.name_of('synthetic')!r}"
            )
    return config
