"""Encoders turn users and items into vectors whose inner product is the score."""

from recsight.bpr.encoders.base import Encoder, Encoding
from recsight.bpr.encoders.collaborative import MF, NGCF, LightGCN
from recsight.bpr.encoders.contrastive import CL4SRec
from recsight.bpr.encoders.sequential import GRU4Rec, SASRec

ENCODERS: dict[str, type[Encoder]] = {
    encoder.__name__.lower(): encoder for encoder in (MF, LightGCN, NGCF, GRU4Rec, SASRec, CL4SRec)
}

__all__ = ["ENCODERS", "Encoder", "Encoding"]
