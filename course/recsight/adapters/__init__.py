"""Scorers for models that aren't ours. They need `pip install "recsight[transformers]"`."""

from recsight.adapters.checkpoint import load_checkpoint
from recsight.adapters.scorer import TransformersScorer

__all__ = ["TransformersScorer", "load_checkpoint"]
