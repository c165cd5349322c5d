"""Item text to vectors, so that similar items are near each other."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from recsight.arrays import Floats
from recsight.semantic_ids.reduction import main_axes, sparse_main_axes

SENTENCE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def sentence_vectors(
    texts: Sequence[str], model: str = SENTENCE_MODEL, *, progress: bool = True
) -> Floats:
    """Embed with a Hugging Face sentence model, given by name or folder, and keep the main axes."""
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise ValueError(
            "a sentence model needs the 'text' extra: in the Recsight folder, run "
            "pip install -e '.[text]'"
        ) from error
    encoder = SentenceTransformer(model, model_kwargs={"use_safetensors": True})
    vectors = encoder.encode(list(texts), normalize_embeddings=True, show_progress_bar=progress)
    return main_axes(np.asarray(vectors))


def tfidf_vectors(texts: Sequence[str]) -> Floats:
    """Embed by shared words. It needs no download, and knows no synonyms."""
    return sparse_main_axes(TfidfVectorizer(sublinear_tf=True).fit_transform(texts))
