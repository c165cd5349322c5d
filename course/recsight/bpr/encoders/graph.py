"""The user-item graph, and one round of message passing over it."""

from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn import functional as F

from recsight.bpr.item_sets import ItemSets


class Graph(nn.Module):
    """Multiplies by the normalised adjacency D^-1/2 A D^-1/2, one side of the graph at a time."""

    def __init__(self, pairs: ItemSets) -> None:
        super().__init__()
        degrees = pairs.counts[pairs.users] * np.bincount(pairs.items)[pairs.items]
        weights = csr_array((degrees**-0.5, (pairs.users, pairs.items)), pairs.matrix.shape)
        self.to_users = _SparseMatrix(weights)
        self.to_items = _SparseMatrix(weights.T.tocsr())

    def forward(self, users: Tensor, items: Tensor) -> tuple[Tensor, Tensor]:
        return (
            _Product.apply(items, self.to_users, self.to_items),
            _Product.apply(users, self.to_items, self.to_users),
        )


class _SparseMatrix(nn.Module):
    """A product by `embedding_bag`, which on a CPU is several times faster than `torch.sparse`."""

    columns: Tensor
    row_starts: Tensor
    weights: Tensor

    def __init__(self, matrix: csr_array) -> None:
        super().__init__()
        # Not persistent: a saved model must not hold who bought what.
        for name, array in (
            ("columns", matrix.indices.astype(np.int64)),
            ("row_starts", matrix.indptr.astype(np.int64)),
            ("weights", matrix.data.astype(np.float32)),
        ):
            self.register_buffer(name, torch.from_numpy(array), persistent=False)

    def forward(self, dense: Tensor) -> Tensor:
        return F.embedding_bag(
            self.columns,
            dense.detach().contiguous(),  # detached, or torch also prepares its own backward pass
            self.row_starts,
            mode="sum",
            per_sample_weights=self.weights.to(dense.dtype),
            include_last_offset=True,
        )


class _Product(torch.autograd.Function):
    """The gradient of a sparse product is the product with the transpose, which we keep."""

    @staticmethod
    def forward(ctx: Any, dense: Tensor, matrix: _SparseMatrix, transpose: _SparseMatrix) -> Tensor:
        ctx.transpose = transpose
        return matrix(dense)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return ctx.transpose(gradient), None, None
