"""Semantic IDs: short codes under which similar items share a prefix."""

from recsight.semantic_ids.building import item_vectors, quantize
from recsight.semantic_ids.clicks import click_vectors
from recsight.semantic_ids.kmeans import rq_kmeans
from recsight.semantic_ids.quantization import (
    CollapseError,
    Quantization,
    add_collision_token,
    collisions,
    usage,
)
from recsight.semantic_ids.text import sentence_vectors, tfidf_vectors
from recsight.semantic_ids.vae import rq_vae

__all__ = [
    "CollapseError",
    "Quantization",
    "add_collision_token",
    "click_vectors",
    "collisions",
    "item_vectors",
    "quantize",
    "rq_kmeans",
    "rq_vae",
    "sentence_vectors",
    "tfidf_vectors",
    "usage",
]
