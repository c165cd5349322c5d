"""Next-token log-probabilities for a search, computing nothing twice."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor

from recsight.arrays import Floats, Ints
from recsight.search.ragged import tiles
from recsight.tiger.memory import keep_freed_memory
from recsight.tiger.network import Network
from recsight.tiger.products import attend


class TigerScorer:
    """Scores prefixes for users 0 .. len(histories) - 1."""

    def __init__(self, network: Network, codes: Ints, histories: Sequence[Ints]) -> None:
        self.network = network
        self.codes = codes
        self.items, self.lengths = _pad(histories, network.config.history, len(codes))
        keep_freed_memory()

    def start(self, users: Ints) -> "DecodingSession":
        """The stateful form, which searches use: it keeps its caches between steps."""
        users = np.asarray(users)
        if len(users) and not 0 <= users.min() <= users.max() < len(self.lengths):
            raise ValueError(f"this scorer's users are 0 .. {len(self.lengths) - 1}")
        lengths = self.lengths[users]
        histories = self.codes[self.items[users, : lengths.max(initial=1)]]
        return DecodingSession(self.network, histories, lengths)

    def __call__(self, users: Ints, prefixes: Ints) -> Floats:
        """The plain form: (n,) users and (n, d) prefixes to (n, tokens at step d + 1)."""
        prefixes = np.asarray(prefixes)
        sizes = np.diff(self.network.level_starts)
        if prefixes.ndim != 2 or len(prefixes) != len(users) or prefixes.shape[1] >= len(sizes):
            raise ValueError(f"prefixes must have a row per user and under {len(sizes)} columns")
        if ((prefixes < 0) | (prefixes >= sizes[: prefixes.shape[1]])).any():
            raise ValueError(f"a prefix has a token outside the levels' sizes {sizes.tolist()}")
        if not len(users):
            return np.empty((0, sizes[prefixes.shape[1]]), dtype=np.float32)
        distinct, nodes = np.unique(users, return_inverse=True)
        session = self.start(distinct)
        scores = session.root()
        for depth, tokens in enumerate(prefixes.T, start=1):
            # Rows that share a prefix share its node, and sorting groups the nodes by user.
            size = sizes[depth - 1]
            children, nodes = np.unique(nodes * size + tokens, return_inverse=True)
            scores = session.extend(depth, children // size, children % size)
        return scores[nodes]


class DecodingSession:
    """One batch of users, encoded once. A node is a prefix that has been through the decoder."""

    @torch.inference_mode()
    def __init__(self, network: Network, histories: Ints, lengths: Ints) -> None:
        self.network = network
        # Padding comes after a history's end, where a causal encoder never looks.
        states = network.encode(self._tensor(histories))
        latest = self._tensor(lengths - 1)
        self.first_inputs = network.start + states[torch.arange(len(states)), latest]
        self.history_bias = network.history_bias(latest, states.shape[1]).movedim(0, 1)[:, :, None]
        self.history = [  # keys and values, shared by all of a user's prefixes
            block.get_submodule("history_keys_values")(states) for block in network.decoder
        ]
        # By depth: each node's ancestors (the first is its user), and its keys and values by layer.
        self.paths: dict[int, Ints] = {}
        self.cache: dict[tuple[int, int], Tensor] = {}

    @torch.inference_mode()
    def root(self) -> Floats:
        return self._decode(self.first_inputs, np.empty((len(self.first_inputs), 0), dtype=int))

    @torch.inference_mode()
    def extend(self, depth: int, parents: Ints, tokens: Ints) -> Floats:
        inputs = self.network.embed(self._tensor(tokens), level=depth - 1)
        return self._decode(inputs, self.paths[depth - 1][parents])

    def _decode(self, x: Tensor, ancestors: Ints) -> Floats:
        count, depth = ancestors.shape
        known = self.paths.get(depth, np.empty((0, depth + 1), dtype=int))
        paths = np.column_stack([ancestors, len(known) + np.arange(count)])
        self.paths[depth] = np.concatenate([known, paths])

        ancestor_rows = self._tensor(ancestors.T)
        owners, cells, tile_size = tiles(paths[:, 0])
        users = self._tensor(owners)
        tiling = self.history_bias.index_select(0, users), self._tensor(cells), tile_size
        for layer, block in enumerate(self.network.decoder):
            x = block(
                x,
                partial(self._attend_to_prefix, layer, ancestor_rows),
                partial(_attend_to_history, self.history[layer].index_select(0, users), *tiling),
            )
        return self.network.log_probabilities(x, depth).cpu().numpy()

    def _attend_to_prefix(
        self, layer: int, ancestors: Tensor, queries: Tensor, keys: Tensor, values: Tensor
    ) -> Tensor:
        depth = len(ancestors)
        own = torch.cat([keys, values], dim=1)
        if depth < len(self.network.level_starts) - 2:  # the deepest nodes are nobody's ancestors
            earlier = self.cache.get((layer, depth))
            self.cache[layer, depth] = own if earlier is None else torch.cat([earlier, own])
        if not depth:
            return values
        steps = [self.cache[layer, d].index_select(0, rows) for d, rows in enumerate(ancestors)]
        # With one query and so few keys, plain products beat an attention kernel.
        by_head = (len(queries), self.network.config.heads, -1)
        pairs = [[part.view(by_head) for part in step.chunk(2, dim=1)] for step in (*steps, own)]
        queries = queries.view(by_head)
        logits = torch.stack([(queries * key).sum(dim=-1, keepdim=True) for key, _ in pairs])
        weights = logits.mul_(queries.shape[-1] ** -0.5).softmax(dim=0)
        mixed = torch.zeros_like(queries)
        for weight, (_, value) in zip(weights, pairs, strict=True):
            mixed.addcmul_(weight, value)
        return mixed.flatten(1)

    def _tensor(self, numbers: Ints) -> Tensor:
        copy = np.array(numbers, dtype=np.int64, order="C")
        return torch.from_numpy(copy).to(self.network.tokens.device)


def _attend_to_history(
    history: Tensor, bias: Tensor, cells: Tensor, tile_size: int, queries: Tensor
) -> Tensor:
    """A tile holds nodes of one user, so that one product serves them all."""
    count, width = len(history) * tile_size, queries.shape[1]
    has_gaps = len(queries) < count
    if has_gaps:
        queries = queries.new_zeros(count, width).index_copy_(0, cells, queries)
    keys, values = history.chunk(2, dim=-1)
    mixed = attend(queries.view(-1, tile_size, width), keys, values, bias)
    return mixed.flatten(0, 1).index_select(0, cells) if has_gaps else mixed.flatten(0, 1)


def _pad(histories: Sequence[Ints], limit: int, item_count: int) -> tuple[Ints, Ints]:
    """Each user's latest items as rows padded at the end, and how many are real."""
    lengths = np.array([min(len(history), limit) for history in histories], dtype=int)
    if not lengths.all():
        raise ValueError(f"user {lengths.argmin()} has an empty history")
    padded = np.zeros((len(histories), limit), dtype=np.int32)
    if len(histories):
        items = np.concatenate([history[-limit:] for history in histories])
        if items.dtype.kind not in "iu" or items.min() < 0 or items.max() >= item_count:
            raise ValueError(
                f"histories must hold item rows, whole numbers in 0 .. {item_count - 1}"
            )
        padded[np.arange(limit) < lengths[:, None]] = items
    return padded, lengths
