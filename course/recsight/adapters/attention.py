"""Attention in which all of a user's prefixes share one copy of their history's keys.

`generate` copies those keys for each beam, and again at each step. Here a model's own cache holds
only the few keys of each prefix, and `SharedHistory.attend` stands in for its attention function.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from recsight.arrays import Ints
from recsight.search.ragged import tiles

NAME = "recsight_shared_history"


def shared_history_attention(*arguments: Any, history: "SharedHistory", **options: Any) -> Any:
    """What `transformers` calls. `history` is passed down from the model's keyword arguments."""
    return history.attend(*arguments, **options), None


class SharedHistory:
    """The histories behind one forward pass, whose rows are prefixes, grouped by user."""

    def __init__(self, cache: Any, mask: Tensor, owners: Ints, cross_attention: bool) -> None:
        self.layers = cache.layers
        self.cross_attention = cross_attention
        users, cells, self.columns = tiles(owners)  # one product serves a whole tile
        self.users, self.cells = (torch.from_numpy(a).to(mask.device) for a in (users, cells))
        self.mask = mask[self.users, None, None, :].bool()

    def attend(
        self,
        module: Any,
        query: Tensor,  # (rows, heads, 1, size)
        key: Tensor,  # (rows, key heads, the prefix's tokens, size), except in cross-attention
        value: Tensor,
        attention_mask: Tensor | None,
        scaling: float | None = None,
        position_bias: Tensor | None = None,
        **options: Any,
    ) -> Tensor:
        layer = self.layers[module.layer_idx]
        # In half precision, rounding could hide these from the scorer's comparison of results.
        window = options.get("sliding_window") or np.inf
        too_long = window < layer.keys.shape[2] + key.shape[2]
        if too_long or any(options.get(name) is not None for name in ("softcap", "s_aux")):
            raise NotImplementedError("sliding windows, capped logits and attention sinks")
        rows, heads, _, size = query.shape
        scale = size**-0.5 if scaling is None else scaling
        query = query.reshape(rows, key.shape[1], -1, size)  # heads that share keys, side by side

        if key is layer.keys:
            mixed = scaled_dot_product_attention(
                self._tiled(query), key[self.users], value[self.users], self.mask, scale=scale
            )
            return self._rows(mixed).reshape(rows, 1, heads, -1)

        # With so few keys, plain products beat an attention kernel, and the keys' axis goes first.
        query = query * scale
        logits = [(query * step[:, :, None]).sum(dim=-1) for step in key.unbind(dim=2)]
        values = [step[:, :, None] for step in value.unbind(dim=2)]
        if position_bias is not None:
            biases = position_bias.reshape(*query.shape[1:3], -1).unbind(dim=-1)
            logits = [logit + bias for logit, bias in zip(logits, biases, strict=True)]
        if not self.cross_attention:
            logit, mixed = self._as_one_key(query, layer)
            logits, values = [*logits, logit], [*values, mixed]
        weights = torch.stack(logits).float().softmax(dim=0).to(value.dtype)[..., None]
        mixed = weights[0] * values[0]
        for weight, step in zip(weights[1:], values[1:], strict=True):
            mixed.addcmul_(weight, step)
        return mixed.reshape(rows, 1, heads, -1)

    def _as_one_key(self, query: Tensor, layer: Any) -> tuple[Tensor, Tensor]:
        """In a softmax, a whole history acts as one key: its log-sum-exp, with its mixed value."""
        logits = (self._tiled(query) @ layer.keys[self.users].mT).float()
        peak = logits.masked_fill_(~self.mask, -torch.inf).amax(dim=-1, keepdim=True)
        weights = logits.softmax(dim=-1)
        log_sum_exp = peak - weights.amax(dim=-1, keepdim=True).log()
        mixed = weights.to(query.dtype) @ layer.values[self.users]
        return self._rows(log_sum_exp)[..., 0], self._rows(mixed)

    def _tiled(self, rows: Tensor) -> Tensor:
        """(rows, key heads, group, size) to (tiles, key heads, columns * group, size)."""
        grid = rows.new_zeros(len(self.users) * self.columns, *rows.shape[1:])
        grid.index_copy_(0, self.cells, rows)
        return grid.unflatten(0, (-1, self.columns)).transpose(1, 2).flatten(2, 3)

    def _rows(self, tiled: Tensor) -> Tensor:
        grid = tiled.unflatten(2, (self.columns, -1)).transpose(1, 2).flatten(0, 1)
        return grid.index_select(0, self.cells)
