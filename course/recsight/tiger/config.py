"""Everything that decides a TIGER run, in one place."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class TigerConfig:
    width: int = 96
    heads: int = 4
    encoder_layers: int = 2
    decoder_layers: int = 2
    feed_forward: int = 384
    history: int = 20  # how many of a user's latest items the model reads
    dropout: float = 0.1
    input_dropout: float = 0.1

    epochs: int = 20
    batch_size: int = 512  # next-item targets per step
    learning_rate: float = 4e-3
    weight_decay: float = 0.2
    seed: int = 0

    def __post_init__(self) -> None:
        counts = ("width", "heads", "encoder_layers", "decoder_layers", "feed_forward", "history")
        for name in (*counts, "epochs", "batch_size"):
            self._require(name, _is_whole(getattr(self, name), 1), "a whole number of at least 1")
        self._require("seed", _is_whole(self.seed, 0), "a whole number of at least 0")
        self._require("width", self.width % self.heads == 0, f"a multiple of {self.heads} heads")
        for name in ("dropout", "input_dropout"):
            self._require(name, 0 <= getattr(self, name) < 1, "at least 0 and under 1")
        self._require("learning_rate", self.learning_rate > 0, "above 0")
        self._require("weight_decay", self.weight_decay >= 0, "at least 0")

    def _require(self, name: str, holds: bool, expected: str) -> None:
        if not holds:
            raise ValueError(f"{name} must be {expected}, not {getattr(self, name)!r}")


def _is_whole(value: object, least: int) -> bool:
    return isinstance(value, int) and value >= least
