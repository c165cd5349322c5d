"""The paper's twelve claims, each with the rule that turns our figures into a verdict.

A rule is checked once per case that the claim covers. The claim holds if every check passes, holds
in part if some do, and otherwise does not hold. "Beats" means that the 95% interval of the paired
difference lies above zero.
"""

from collections.abc import Iterable

import pandas as pd

from recsight.experiments.beam.figures import Setting, find, label
from recsight.experiments.beam.schedules import CONTROL, OPEN_FIRST
from recsight.experiments.verdicts import Claims, Figure, Finding
from recsight.pretrained.files import SETTINGS

BEAUTY_KMEANS, SPORTS_VAE = ("beauty", "rq-kmeans"), ("sports", "rq-vae")
SPORTS = [setting for setting in SETTINGS if setting[0] == "sports"]
VAES = [setting for setting in SETTINGS if setting[1] == "rq-vae"]

CLAIMS = Claims()


@CLAIMS.add(
    "Beam-50 loses exact top-10 items only at step 1",
    published="All six settings. Beauty RQ-KMeans: 89.34% survive",
    rule="In each setting, at least 99% of the lost items fall at step 1",
)
def only_step_one(results: pd.DataFrame) -> Finding:
    shares = [_share_lost_first(results, setting, "Beam-50", 10) for setting in SETTINGS]
    survive = find(results, BEAUTY_KMEANS, "Beam-50", "search recall@10")
    return Finding(
        f"{min(shares):.2%} to {max(shares):.2%} of losses are at step 1. "
        f"Beauty RQ-KMeans: {survive:.2%} survive",
        [share >= 0.99 for share in shares],
    )


@CLAIMS.add(
    "The true next item is lost at several steps",
    published="Steps 1 and 2 (Beauty RQ-KMeans)",
    rule="On Beauty RQ-KMeans, Beam-50 prunes it for at least 5% of users at each of two steps",
)
def true_item(results: pd.DataFrame) -> Finding:
    lost = [
        find(results, BEAUTY_KMEANS, "Beam-50", f"true item lost at step {s}") for s in (1, 2, 3)
    ]
    ours = "; ".join(f"step {step}: {share:.1%}" for step, share in enumerate(lost, start=1))
    return Finding(f"Share of users, {ours}", [sum(share.low >= 0.05 for share in lost) >= 2])


@CLAIMS.add(
    "Front-151 beats Beam-50 at equal budget and about ties Beam-100",
    published="+0.96 to +10.90 points in all six",
    rule="In each setting, it beats Beam-50 and is at most 1 point under Beam-100",
)
def front_151(results: pd.DataFrame) -> Finding:
    gains = _across(results, SETTINGS, "Front-151", "search recall@10 minus Beam-50")
    gaps = _across(results, SETTINGS, "Front-151", "search recall@10 minus Beam-100")
    checks = [gains[setting].low > 0 and gaps[setting].value >= -0.01 for setting in SETTINGS]
    return Finding(f"Points over Beam-50: {_span(gains)}", checks)


@CLAIMS.add(
    "It is the position of the wide step that matters",
    published="Sports RQ-VAE: wide at step 2 or 3 is 24.37 points under Front-151",
    rule="On Sports RQ-VAE, Front-151 beats (30, 100, 20, 10) and (30, 20, 100, 10)",
)
def position(results: pd.DataFrame) -> Finding:
    second, third = (
        find(results, SPORTS_VAE, name, "search recall@10 minus Front-151")
        for name in ("Second-151", "Third-151")
    )
    ours = f"Points over Front-151: wide at step 2 {second.points}; at step 3 {third.points}"
    return Finding(ours, [second.high < 0, third.high < 0])


@CLAIMS.add(
    "The top 5 gain too",
    published="All six. Sports RQ-VAE: +6.48 points",
    rule="In each setting, Front-151 beats Beam-50 in Search Recall@5",
)
def top_five(results: pd.DataFrame) -> Finding:
    gains = _across(results, SETTINGS, "Front-151", "search recall@5 minus Beam-50")
    return Finding(f"Points over Beam-50: {_span(gains)}", [g.low > 0 for g in gains.values()])


@CLAIMS.add(
    "Front-211 beats Beam-100 on 30% less budget",
    published="All six",
    rule="In each setting, it beats Beam-100",
)
def front_211(results: pd.DataFrame) -> Finding:
    gains = _across(results, SETTINGS, "Front-211", "search recall@10 minus Beam-100")
    return Finding(f"Points over Beam-100: {_span(gains)}", [g.low > 0 for g in gains.values()])


@CLAIMS.add(
    "Front-151 returns Beam-100's top 10, in order",
    published="All 77,373 users of the three RQ-VAE settings",
    rule="In each RQ-VAE setting, the two lists are the same for every user",
)
def same_lists(results: pd.DataFrame) -> Finding:
    same = _across(results, VAES, "Front-151", "same top 10 as Beam-100")
    ours = "; ".join(f"{label(setting)} {share:.2%}" for setting, share in same.items())
    return Finding(f"Share of users: {ours}", [share.value == 1 for share in same.values()])


@CLAIMS.add(
    "Half the budget saves little time",
    published="6.35-6.39% against (100, 100, 100, 10), one user per call",
    rule="In each setting, Front-151 saves under 15% of that time, the encoder excluded",
)
def little_time(results: pd.DataFrame) -> Finding:
    saved = _across(results, SETTINGS, "Front-151", f"time saved against {CONTROL}, one per call")
    return Finding(f"Percent saved: {_span(saved)}", [s.high < 0.15 for s in saved.values()])


@CLAIMS.add(
    "Better search barely helps accuracy",
    published="Sports RQ-VAE: Recall@10 0.0185 to 0.0190",
    rule="In each setting, Front-151 changes Beam-50's Recall@10 by under 5% of itself",
)
def accuracy(results: pd.DataFrame) -> Finding:
    bases = _across(results, SETTINGS, "Beam-50", "recall@10")
    gains = _across(results, SETTINGS, "Front-151", "recall@10 minus Beam-50")
    front = find(results, SPORTS_VAE, "Front-151", "recall@10")
    return Finding(
        f"Sports RQ-VAE: {bases[SPORTS_VAE]:.4f} to {front:.4f}",
        [max(gains[s].high, -gains[s].low) < 0.05 * bases[s].value for s in SETTINGS],
    )


@CLAIMS.add(
    "Longer outputs move the loss to later steps",
    published="Sports, width 100: about 0.99 at K = 10, 0.86 at K = 100",
    rule="In each Sports setting, recall is lower at K = 100, and most of its loss is after step 1",
)
def longer_outputs(results: pd.DataFrame) -> Finding:
    texts, checks = [], []
    for setting in SPORTS:
        short, long = (find(results, setting, "Width-100", f"search recall@{k}") for k in (10, 100))
        later = 1 - _share_lost_first(results, setting, "Width-100", 100)
        texts.append(f"{label(setting)} {short:.3f} to {long:.3f}, {later:.0%} of it after step 1")
        checks.append(long.high < short.low and later > 0.5)
    return Finding("; ".join(texts), checks)


@CLAIMS.add(
    "(all, 1.5K, 1.5K, K) gives the candidates of width 2K",
    published="K = 100 and 200, 256 users",
    rule="In each Sports setting and for each K, the top K is the same for at least 99% of users",
)
def lean_long_beam(results: pd.DataFrame) -> Finding:
    cases = [(setting, k) for setting in SPORTS for k in (100, 200)]
    same = [find(results, s, "All-1.5K", f"same top {k} as width 2K") for s, k in cases]
    shared = min(find(results, s, "All-1.5K", f"share of width 2K's top {k}") for s, k in cases)
    return Finding(
        f"The same list for {min(same):.1%} to {max(same):.1%} of users, though at least "
        f"{shared:.1%} of its items are the same",
        [share.value >= 0.99 for share in same],
    )


@CLAIMS.add(
    "(all, 20, 20, 10) gives the top 10 of widths 200-800",
    published="10.59-11.89% faster than 200; about half the time of 800",
    rule="In each Sports setting, the lists match for at least 99% of users; it is faster than "
    "width 200; and it saves at least 40% against width 800",
)
def open_first_step(results: pd.DataFrame) -> Finding:
    texts, checks = [], []
    for setting in SPORTS:
        same = min(
            find(results, setting, OPEN_FIRST, f"same top 10 as Beam-{b}") for b in (200, 400, 800)
        )
        near, far = (
            find(results, setting, OPEN_FIRST, f"time saved against Beam-{b}, one per call")
            for b in (200, 800)
        )
        texts.append(
            f"{label(setting)}: same list for {same:.1%}, saves {near:.0%} against 200 and "
            f"{far:.0%} against 800"
        )
        checks.append(same.value >= 0.99 and near.low > 0 and far.low >= 0.4)
    return Finding("; ".join(texts), checks)


def _across(
    results: pd.DataFrame, settings: Iterable[Setting], schedule: str, measure: str
) -> dict[Setting, Figure]:
    return {setting: find(results, setting, schedule, measure) for setting in settings}


def _span(figures: dict[Setting, Figure]) -> str:
    ordered = sorted(figures, key=figures.__getitem__)
    return " to ".join(f"{figures[s].points} ({label(s)})" for s in (ordered[0], ordered[-1]))


def _share_lost_first(results: pd.DataFrame, setting: Setting, schedule: str, k: int) -> float:
    lost = [
        find(results, setting, schedule, f"top-{k} items lost at step {step}").value
        for step in (1, 2, 3, 4)
    ]
    return lost[0] / sum(lost) if sum(lost) else 1.0
