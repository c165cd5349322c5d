"""The beam-search paper, measured again. `tables` needs only results; `plan` needs torch."""

from recsight.experiments.beam.claims import CLAIMS
from recsight.experiments.beam.schedules import SCHEDULES
from recsight.experiments.beam.tables import tables

__all__ = ["CLAIMS", "SCHEDULES", "tables"]
