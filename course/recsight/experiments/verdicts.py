"""A paper's claim, beside what we measured."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import pandas as pd


class NotMeasured(LookupError):
    """A figure that a claim needs has no finished run."""


@dataclass(frozen=True)
class Finding:
    ours: str
    checks: Sequence[bool]  # the claim's rule, applied to each case that it covers

    @property
    def verdict(self) -> str:
        if all(self.checks):
            return "holds"
        return "holds in part" if any(self.checks) else "does not hold"


@dataclass(frozen=True)
class Claim:
    statement: str
    published: str
    rule: str
    judge: Callable[[pd.DataFrame], Finding]


def claims_table(claims: Iterable[Claim], results: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for claim in claims:
        try:
            finding = claim.judge(results)
            ours, verdict = finding.ours, finding.verdict
            passed = f"{sum(finding.checks)} of {len(finding.checks)}"
        except NotMeasured:
            ours, verdict, passed = "", "not measured", ""
        rows.append((claim.statement, claim.published, ours, claim.rule, passed, verdict))
    columns = ["claim", "published", "ours [95% over users]", "rule", "checks passed", "verdict"]
    return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="number"), columns)
