"""One BPR trainer with three independent parts: encoder, sampler and synthetic negative."""

from recsight.bpr.config import Config
from recsight.bpr.encoders import Encoder, Encoding
from recsight.bpr.model import Epoch, Model, load
from recsight.bpr.presets import BACKBONES, preset
from recsight.bpr.samplers import Negatives, Pairs
from recsight.bpr.trainer import train

__all__ = [
    "BACKBONES",
    "Config",
    "Encoder",
    "Encoding",
    "Epoch",
    "Model",
    "Negatives",
    "Pairs",
    "load",
    "preset",
    "train",
]
