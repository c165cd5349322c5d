"""Beam search and exact search over a catalogue of codes, for any model that scores prefixes."""

from recsight.search.beam import beam_search
from recsight.search.catalog import Catalog
from recsight.search.exact import exact_top_k, record, score_trees
from recsight.search.ranking import Ranking
from recsight.search.recording import Recording
from recsight.search.replay import Outcome
from recsight.search.schedules import PAPER_SCHEDULES, prefix_budget
from recsight.search.scorers import SOFTMAXES, Scorer, Session, StatefulScorer
from recsight.search.tuning import Frontier

__all__ = [
    "PAPER_SCHEDULES",
    "SOFTMAXES",
    "Catalog",
    "Frontier",
    "Outcome",
    "Ranking",
    "Recording",
    "Scorer",
    "Session",
    "StatefulScorer",
    "beam_search",
    "exact_top_k",
    "prefix_budget",
    "record",
    "score_trees",
]
