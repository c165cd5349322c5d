"""A small TIGER: a Transformer that recommends by spelling an item's semantic ID."""

from recsight.tiger.config import TigerConfig
from recsight.tiger.evaluation import evaluate
from recsight.tiger.model import Tiger
from recsight.tiger.trainer import train

__all__ = ["Tiger", "TigerConfig", "evaluate", "train"]
