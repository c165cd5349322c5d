"""Cornac's TIGER, SASRec and GRU4Rec."""

from collections.abc import Sequence
from typing import Any
from unittest.mock import patch

import numpy as np
from cornac.data import SequentialDataset
from cornac.models import TIGER, GRU4Rec, SASRec
from cornac.models.gru4rec.gru4rec import GRU4RecModel

from recsight import bpr
from recsight.arrays import Floats, Ints
from recsight.tiger import TigerConfig
from rows import seconds

TIMED_SHARE = {"sasrec": 32, "gru4rec": 1}  # one user in this many is trained on


class Decoding(TIGER):
    """Untrained, on our semantic IDs: no weight changes how much work its decoders do."""

    def __init__(self, codes: Ints, histories: Sequence[Ints], width: int) -> None:
        size = TigerConfig()
        super().__init__(
            tokenizer="rkmeans",
            d_model=size.width,
            d_ff=size.feed_forward,
            num_heads=size.heads,
            d_kv=size.width // size.heads,
            num_enc_layers=size.encoder_layers,
            num_dec_layers=size.decoder_layers,
            max_len=size.history,
            n_beams=width,
            n_epochs=0,
            device="cpu",
            seed=0,
        )
        self.codes, self.histories = codes, histories
        self.fit(_sessions(histories, len(codes)))

    def beam(self, users: Ints, batch_size: int) -> None:
        self.scoring = "beam"
        for start in range(0, len(users), batch_size):
            batch = users[start : start + batch_size]
            if batch_size == 1:
                self.score(batch[0], self.histories[batch[0]])
            else:
                self.score_batch(batch, [self.histories[user] for user in batch])

    def exact(self, users: Ints, items_per_pass: int) -> None:
        self.scoring, self.scoring_batch_size = "exact", items_per_pass
        for user in users:
            self.score(user, self.histories[user])

    def _get_item_features(self) -> Floats:
        return np.zeros((len(self.codes), 1), dtype=np.float32)

    def _tokenize(self, *_: Any) -> Ints:
        return self.codes[:, :-1]  # it adds a collision token of its own


def epoch_seconds(config: bpr.Config, train: Sequence[Ints], items: int, batch_size: int) -> float:
    """Scaled up from an epoch over some of the users, less the time to build the model."""
    name = config.name_of("encoder")
    sample = train[:: TIMED_SHARE[name]]
    sessions = _sessions(sample, items)

    def fit(epochs: int) -> None:
        # The batch's other positives serve as negatives, which is its cheapest setting.
        shared = {"loss": "bpr", "n_sample": 0, "batch_size": batch_size, "n_epochs": epochs}
        if name == "sasrec":
            sizes = {"num_blocks": config.layers, "num_heads": config.heads}
            sizes |= {"embedding_dim": config.dim, "max_len": config.max_length}
            SASRec(dropout=config.dropout, seed=0, **sizes, **shared).fit(sessions)
        else:
            layers = [config.hidden] * config.layers
            table = {"embedding": config.dim, "constrained_embedding": False}
            model = GRU4Rec(layers=layers, dropout_p_embed=config.dropout, **table, **shared)
            # This second initialisation gives layer 2 the wrong shape, in Cornac 3.4.
            with patch.object(GRU4RecModel, "_reset_weights_to_compatibility_mode"):
                model.fit(sessions)

    building = min(seconds(lambda: fit(0)) for _ in range(2))
    return (seconds(lambda: fit(1)) - building) * _targets(train) / _targets(sample)


def _targets(sequences: Sequence[Ints]) -> int:
    return sum(len(sequence) - 1 for sequence in sequences)


def _sessions(sequences: Sequence[Ints], items: int) -> Any:
    rows = [
        (user, user, item, place)
        for user, sequence in enumerate(sequences)
        for place, item in enumerate(sequence.tolist())
    ]
    numbering = {item: item for item in range(items)}
    return SequentialDataset.build(rows, fmt="USIT", global_iid_map=numbering, seed=0)
