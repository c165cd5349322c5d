"""A Hugging Face `transformers` model as a scorer for `recsight.search`."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike

from recsight.adapters.language_model import LanguageModel
from recsight.adapters.prompts import TOKENS, Prompts
from recsight.adapters.session import CachedSession
from recsight.arrays import Floats, Ints
from recsight.search import SOFTMAXES, Catalog, Session
from recsight.search.scorers import PlainSession

UNCACHED_ROWS = 64  # each carries a whole history


class TransformersScorer:
    """Scores prefixes for users 0 .. len(histories) - 1, whose items are rows of `codes`.

    The model reads `prompt`, with `{history}` replaced by the user's last `max_items` items.
    `tokens` spells a code's tokens: one pattern with `{letter}` and `{code}`, or one per step.
    `softmax` defaults to what `model.generate` does.
    """

    def __init__(
        self,
        model: Any,
        tokenizer: Any,
        codes: ArrayLike,
        histories: Sequence[Ints],
        *,
        tokens: str | Sequence[str] = TOKENS,
        prompt: str = "{history}",
        separator: str = "",
        max_items: int = 20,
        softmax: str | None = None,
    ) -> None:
        own = "children" if model.generation_config.renormalize_logits else "vocabulary"
        self.softmax = softmax or own
        if self.softmax not in SOFTMAXES:
            raise ValueError(f"softmax must be one of {', '.join(SOFTMAXES)}, not {softmax!r}")
        table = np.asarray(codes.codes if isinstance(codes, Catalog) else codes)
        if table.ndim != 2 or not table.size or not len(histories):
            raise ValueError("a scorer needs an (items, depth) table of codes, and a history")
        self.prompts = Prompts(tokenizer, table, histories, tokens, prompt, separator, max_items)
        self.language = LanguageModel(model, self.prompts.levels, self.softmax == "vocabulary")
        self.cached = self._cache_agrees()
        if not self.cached:
            print(
                f"{type(model).__name__} can't share a history's keys among its prefixes, so it "
                "is scored with no cache: the same results, but more slowly.",
                file=sys.stderr,
            )

    def start(self, users: Ints) -> Session:
        """The stateful form, which searches use."""
        if not self.cached:
            return PlainSession(self, users)
        return CachedSession(self.language, self.prompts.ids(users))

    @torch.inference_mode()
    def __call__(self, users: Ints, prefixes: Ints) -> Floats:
        """The plain form: the model's ordinary forward pass over each history and prefix."""
        prefixes = np.asarray(prefixes)
        depth, levels = prefixes.shape[1], self.prompts.levels
        ids = np.empty(prefixes.shape, dtype=int)
        for step, column in enumerate(prefixes.T):
            ids[:, step] = levels[step][column]
        scores = np.empty((len(users), len(levels[depth])), dtype=np.float32)
        for start in range(0, len(users), UNCACHED_ROWS):
            rows = slice(start, start + UNCACHED_ROWS)
            inputs = self.language.inputs(self.prompts.ids(users[rows]), ids[rows])
            scores[rows] = self.language.log_probabilities(depth, **inputs)
        return scores

    def _cache_agrees(self) -> bool:
        """Try both forms on the shortest and longest history: not all attention can be shared."""
        lengths = [len(history) for history in self.prompts.histories]
        users, parents = np.array([np.argmin(lengths), np.argmax(lengths)]), np.array([0, 1, 1])
        codes = self.prompts.codes[[0, len(self.prompts.codes) // 2, -1]]
        depths = range(1, codes.shape[1])
        plain = [self(users, codes[:2, :0]), *(self(users[parents], codes[:, :d]) for d in depths)]
        try:
            session = CachedSession(self.language, self.prompts.ids(users))
            cached = [session.root()]
            for depth in depths:
                rows = parents if depth == 1 else np.arange(len(codes))
                cached.append(session.extend(depth, rows, codes[:, depth - 1]))
        except Exception:  # a model of another design can fail in any way
            return False
        rounding = max(1e-4, 32 * torch.finfo(self.language.model.dtype).eps)
        return all(np.allclose(*pair, atol=rounding) for pair in zip(plain, cached, strict=True))
