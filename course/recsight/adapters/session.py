"""A `transformers` model at work on one batch of users, computing no token twice."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import AttentionInterface, DynamicCache, EncoderDecoderCache
from transformers.modeling_outputs import BaseModelOutput

from recsight.adapters import attention
from recsight.adapters.language_model import LanguageModel
from recsight.arrays import Floats, Ints

States = list[Tensor]
"""Each layer's keys and then its values, as (rows, heads, tokens, size)."""


class CachedSession:
    """Keeps the keys of a history once per user, and those of a prefix once per prefix."""

    @torch.inference_mode()
    def __init__(self, language: LanguageModel, prompts: list[list[int]]) -> None:
        AttentionInterface.register(attention.NAME, attention.shared_history_attention)
        self.language = language
        inputs = language.inputs(prompts, np.empty((len(prompts), 0), dtype=int))
        self.mask = inputs["attention_mask"]
        self.lengths = self.mask.sum(dim=1)

        # A decoder-only model reads the history into its one cache. Otherwise, that is the
        # cross-attention cache, and the decoder's own starts with its opening token.
        self.history, own = DynamicCache(), DynamicCache()
        cache = EncoderDecoderCache(own, self.history) if language.has_encoder else self.history
        self.first = language.log_probabilities(0, cache, **inputs)
        # By depth, a row per prefix.
        self.owners: dict[int, Ints] = {0: np.arange(len(prompts))}
        self.states = {0: _states(own)}

    def root(self) -> Floats:
        return self.first

    @torch.inference_mode()
    def extend(self, depth: int, parents: Ints, tokens: Ints) -> Floats:
        size = self.language.rows_per_call
        parts = [slice(start, start + size) for start in range(0, len(parents), size)]
        passes = [self._forward(depth, parents[part], tokens[part]) for part in parts]
        if depth + 1 < len(self.language.levels):  # the deepest prefixes are nobody's parents
            owners, states = [self.owners[depth - 1][parents]], [new for _, new in passes]
            if depth in self.owners:
                owners, states = [self.owners[depth], *owners], [self.states[depth], *states]
            self.owners[depth] = np.concatenate(owners)
            self.states[depth] = [torch.cat(pieces) for pieces in zip(*states, strict=True)]
        return np.concatenate([scores for scores, _ in passes])

    def _forward(self, depth: int, parents: Ints, tokens: Ints) -> tuple[Floats, States]:
        language, owners = self.language, self.owners[depth - 1][parents]
        rows = language.tensor(parents)
        above = [states.index_select(0, rows) for states in self.states[depth - 1]]
        own = DynamicCache()
        for layer, (keys, values) in enumerate(zip(above[::2], above[1::2], strict=True)):
            own.update(keys, values, layer)

        ids = language.levels[depth - 1][language.tensor(tokens), None]
        inputs: dict[str, Any]
        if language.has_encoder:
            unread: Any = above[0][:1, 0, :1]  # the cache stands in for the encoder's states
            inputs = {
                "cache": EncoderDecoderCache(own, self.history),
                "decoder_input_ids": ids,
                "encoder_outputs": BaseModelOutput(unread),
            }
        else:
            positions = self.lengths[language.tensor(owners), None] + depth - 1
            inputs = {"cache": own, "input_ids": ids, "position_ids": positions}
        history = attention.SharedHistory(self.history, self.mask, owners, language.has_encoder)
        with language.attending_with(attention.NAME):
            return language.log_probabilities(depth, history=history, **inputs), _states(own)


def _states(cache: Any) -> States:
    return [states for layer in cache.layers for states in (layer.keys, layer.values)]
