"""A paper's claim, beside what we measured."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd


class NotMeasured(LookupError):
    """A figure that a claim needs has no finished run."""


class Figure(NamedTuple):
    value: float
    low: float
    high: float
    users: int

    def __format__(self, style: str) -> str:
        return f"{self.value:{style}} [{self.low:{style}}, {self.high:{style}}]"

    @property
    def points(self) -> str:
        """As percentage points."""
        return format(Figure(100 * self.value, 100 * self.low, 100 * self.high, self.users), "+.2f")


@dataclass(frozen=True)
class Finding:
    ours: str
    checks: Sequence[bool]  # the claim's rule, applied to each case that it covers

    @property
    def verdict(self) -> str:
        if all(self.checks):
            return "holds"
        return "holds in part" if any(self.checks) else "does not hold"


Judge = Callable[..., Finding]


@dataclass(frozen=True)
class Claim:
    statement: str
    published: str
    rule: str
    judge: Judge


class Claims(list[Claim]):
    """A paper's claims, in order."""

    def add(self, statement: str, published: str, rule: str) -> Callable[[Judge], Judge]:
        """Decorate the function that applies `rule` to the results."""

        def register(judge: Judge) -> Judge:
            self.append(Claim(statement, published, rule, judge))
            return judge

        return register

    def table(self, *results: pd.DataFrame) -> pd.DataFrame:
        rows = []
        for claim in self:
            try:
                finding = claim.judge(*results)
                ours, verdict = finding.ours, finding.verdict
                passed = f"{sum(finding.checks)} of {len(finding.checks)}"
            except NotMeasured:
                ours, verdict, passed = "", "not measured", ""
            rows.append((claim.statement, claim.published, ours, claim.rule, passed, verdict))
        names = ["claim", "published", "ours [95% over users]", "rule", "checks passed", "verdict"]
        return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="number"), names)
