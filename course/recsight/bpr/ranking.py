"""Each user's best items out of the whole catalogue."""

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from recsight.arrays import Ints

SCORES_AT_ONCE = 2**21  # small enough to stay in the processor's cache
GROUP = 16


@torch.no_grad()
def top_items(users: Tensor, items: Tensor, known: csr_array, k: int) -> Ints:
    """(users, k) item rows, best first, leaving out `known`; -1 pads a short list."""
    n_items = len(items)
    columns = torch.nn.functional.pad(items, (0, 0, 0, -n_items % GROUP)).T.contiguous()
    known_users, known_items = (
        torch.from_numpy(index).long().to(users.device) for index in known.tocoo().coords
    )
    ranked = np.full((len(users), k), -1)
    chunk = max(64, SCORES_AT_ONCE // n_items)
    for start in range(0, len(users), chunk):
        stop = min(start + chunk, len(users))
        scores = users[start:stop] @ columns
        scores[:, n_items:] = -torch.inf
        pairs = slice(known.indptr[start], known.indptr[stop])
        scores[known_users[pairs] - start, known_items[pairs]] = -torch.inf
        best_scores, best = _top_k(scores, min(k, n_items))
        best = best.masked_fill(best_scores == -torch.inf, -1)
        ranked[start:stop, : best.shape[1]] = best.cpu().numpy()
    return ranked


def _top_k(scores: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """`scores.topk(k)`, faster: the k best lie in the k groups with the best maxima."""
    grouped = scores.view(len(scores), GROUP, -1)  # a group is a column of this
    n_groups = grouped.shape[2]
    groups = grouped.amax(dim=1).topk(min(k, n_groups), sorted=False).indices
    members = groups[:, None] + n_groups * torch.arange(GROUP, device=scores.device)[:, None]
    shortlist = members.flatten(1)
    best_scores, places = scores.gather(1, shortlist).topk(k)
    return best_scores, shortlist.gather(1, places)
