"""Each run is one small file, so a kill loses nothing finished and machines can share the work."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from recsight.provenance import environment
from recsight.storage import Format, require_same_settings

RESULT_FORMAT = Format("result", 1)

Row = dict[str, Any]


@dataclass(frozen=True)
class Run:
    labels: Mapping[str, Any]  # these name the file, and become columns of the results
    configuration: Mapping[str, Any]  # everything else that decides the result, the seed included
    measure: Callable[[], list[Row]]
    after: Sequence["Run"] = ()  # runs whose results `measure` reads
    subfolder: str = ""

    @property
    def name(self) -> str:
        return "_".join(map(str, self.labels.values()))

    def path(self, folder: Path) -> Path:
        return folder / self.subfolder / f"{self.name}.json"

    def rows(self, folder: Path) -> list[Row]:
        return RESULT_FORMAT.read_json(self.path(folder))["rows"]

    def is_finished(self, folder: Path) -> bool:
        if not self.path(folder).exists():
            return False
        saved = RESULT_FORMAT.read_json(self.path(folder))
        require_same_settings(saved["configuration"], self.configuration, folder)
        return True

    def perform(self, folder: Path) -> None:
        started = time.perf_counter()
        rows = self.measure()
        result = {
            "labels": self.labels,
            "configuration": self.configuration,
            "seconds": round(time.perf_counter() - started, 1),
            **environment(),
            "rows": rows,
        }
        RESULT_FORMAT.write_json(self.path(folder), result)


def read_results(folder: str | Path) -> pd.DataFrame:
    """The rows of every finished run in a folder, each with its run's labels."""
    results = map(RESULT_FORMAT.read_json, sorted(Path(folder).glob("[!.]*.json")))
    return pd.DataFrame([result["labels"] | row for result in results for row in result["rows"]])
