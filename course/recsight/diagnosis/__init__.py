"""Where a model's beam loses items, and which widths to use instead."""

from recsight.diagnosis.analysis import diagnose
from recsight.diagnosis.codes import CodeTable, read_codes
from recsight.diagnosis.histories import read_histories
from recsight.diagnosis.result import Diagnosis, Trial

__all__ = ["CodeTable", "Diagnosis", "Trial", "diagnose", "read_codes", "read_histories"]
