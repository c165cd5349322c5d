"""From a data set to its items' semantic IDs."""

from recsight.arrays import Floats
from recsight.data import Dataset, leave_one_out
from recsight.semantic_ids.clicks import click_vectors
from recsight.semantic_ids.kmeans import rq_kmeans
from recsight.semantic_ids.quantization import Quantization
from recsight.semantic_ids.text import sentence_vectors, tfidf_vectors
from recsight.semantic_ids.vae import rq_vae

ITEMS_PER_FIRST_TOKEN = 20  # in a small catalogue, a smaller codebook keeps prefixes shared


def item_vectors(dataset: Dataset, source: str | None = None) -> Floats:
    """Vectors from "tfidf", "sentence" or "clicks". By default TF-IDF, if most items have text."""
    texts = dataset.item_texts()
    if source is None:
        source = "tfidf" if sum(map(bool, texts)) > len(texts) / 2 else "clicks"
    if source == "clicks":
        return click_vectors(leave_one_out(dataset).train, len(dataset.items))
    if source not in ("tfidf", "sentence"):
        raise ValueError(f"vectors come from 'tfidf', 'sentence' or 'clicks', not {source!r}")
    if not any(texts):
        raise ValueError(f"the items of {dataset.name} have no text: use vectors from 'clicks'")
    return tfidf_vectors(texts) if source == "tfidf" else sentence_vectors(texts)


def quantize(
    vectors: Floats,
    tokenizer: str = "rq-kmeans",
    levels: int = 3,
    size: int | None = None,
    seed: int = 0,
) -> Quantization:
    """Run "rq-kmeans" or "rq-vae". The codebooks have 256 codes, or fewer for few items."""
    if tokenizer not in ("rq-kmeans", "rq-vae"):
        raise ValueError(f"the tokenizer is 'rq-kmeans' or 'rq-vae', not {tokenizer!r}")
    if size is None:
        size = min(256, max(2, len(vectors) // ITEMS_PER_FIRST_TOKEN))
    return (rq_kmeans if tokenizer == "rq-kmeans" else rq_vae)(vectors, levels, size, seed)
